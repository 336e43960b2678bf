package io.refinery.service.dataset;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Values;
import io.refinery.runner.DatasetTargets;
import io.refinery.runner.DiskPages;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The datasets that one run reads and writes, as files. */
public final class DatasetCopies {
  private final Map<String, DatasetCopy> copies;
  private final Path folder;
  private final Map<String, Dataset> indexed = new HashMap<>();
  private final Map<String, DatasetSink> sinks = new HashMap<>();

  /**
   * Takes the datasets as they were when the run began.
   *
   * @param folder where the rows for dataset targets go
   */
  public DatasetCopies(Map<String, DatasetCopy> copies, Path folder) {
    this.copies = copies;
    this.folder = folder;
  }

  public @Nullable Dataset find(String name) {
    DatasetCopy copy = copies.get(name);
    return copy == null
        ? null
        : indexed.computeIfAbsent(
            name,
            unused ->
                new Dataset(
                    copy.rowSchema(),
                    new DatasetSource(name, copy)::forEach,
                    new DiskPages(folder)));
  }

  public static String fixForMissing(String name) {
    return "load it with: refinery dataset load " + name + " FILE";
  }

  public RowSource read(Source source) {
    String name = Objects.requireNonNull(source.dataset());
    DatasetCopy copy = copies.get(name);
    if (copy == null) {
      throw new Refusal(
          source.node().nearest("dataset").span(),
          "there is no dataset " + Values.quote(name),
          fixForMissing(name));
    }
    return new DatasetSource(name, copy);
  }

  /** Rows that are added take the dataset's columns, and others bring their own. */
  public RowSink write(Target target, RowSchema output) {
    DatasetCopy earlier = copies.get(target.name());
    DatasetCopy base = target.mode() == Target.Mode.INSERT ? earlier : null;
    if (base != null) {
      DatasetTargets.requireColumns(target, output, base.rowSchema());
    }
    DatasetSink sink =
        new DatasetSink(
            folder.resolve("rows-" + sinks.size()),
            base == null ? output : base.rowSchema(),
            base == null && earlier != null && earlier.rows() > 0);
    sinks.put(target.name(), sink);
    return sink;
  }

  /** The rows for each dataset target, once its sink is finished. */
  public Map<String, DatasetCopy> written() {
    return sinks.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().written()));
  }
}
