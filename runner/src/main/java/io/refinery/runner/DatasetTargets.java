package io.refinery.runner;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Values;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The rules for a flow's dataset targets, with a server and without. */
public final class DatasetTargets {
  private DatasetTargets() {}

  /** Refuses a dataset that is written twice, or that is also the source. */
  public static void requireDistinct(Flow flow) {
    Set<String> written = new HashSet<>();
    for (Target target : flow.targets()) {
      String name = target.dataset();
      if (name != null
          && (flow.sources().values().stream().anyMatch(source -> name.equals(source.dataset()))
              || !written.add(name))) {
        throw new Refusal(
            target.node().nearest("dataset").span(),
            Values.quote(name)
                + (written.contains(name) ? " is a target twice" : " is also the source"),
            "write to another dataset");
      }
    }
  }

  /** The file that stands for a dataset target when there is no server. */
  static FlowOutput file(Target target, Map<String, Path> files) {
    Path file = files.get(target.name());
    if (file == null) {
      throw new Refusal(
          target.node().nearest("dataset").span(),
          "without a server, a dataset is a file",
          "name it with --dataset " + target.name() + "=FILE, or run the flow with: refinery job");
    }
    return FlowOutput.replacing(file);
  }

  /** Rows that are added may lack some of the dataset's columns, but not bring new ones. */
  public static void requireColumns(Target target, RowSchema output, RowSchema dataset) {
    for (String name : output.names()) {
      if (dataset.find(name) == null) {
        throw new Refusal(
            target.node().nearest("dataset").span(),
            "the dataset " + target.name() + " has no column " + Values.quote(name),
            "drop or rename that column, or replace the dataset with mode: overwrite");
      }
    }
  }
}
