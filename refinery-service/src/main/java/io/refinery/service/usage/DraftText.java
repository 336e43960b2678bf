package io.refinery.service.usage;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.contracts.flow.Target;
import io.refinery.service.catalog.Catalog;
import java.util.ArrayList;
import java.util.List;

/** A draft's flow, in which a target that is not finished does not keep the data from showing. */
public record DraftText(Flow flow, List<Problem> problems) {

  /** The flow that a draft's text stands for, or a {@link Refusal}. */
  public static Flow flowOf(String text) {
    return read(Documents.parse(text)).flow();
  }

  /** Throws a {@link Refusal} for any other fault outside the steps. */
  public static DraftText read(Node written) {
    Node document = FlowParameters.fill(written);
    List<Problem> problems = new ArrayList<>();
    if (!(document instanceof Node.Mapping mapping)
        || !(mapping.get("targets") instanceof Node.Sequence targets)) {
      return new DraftText(Binder.bind(document, Flow.class), problems);
    }
    List<Node> sound = new ArrayList<>();
    for (Node target : targets.items()) {
      try {
        Binder.bind(target, Target.class);
        sound.add(target);
      } catch (Refusal refusal) {
        problems.addAll(refusal.problems());
      }
    }
    return new DraftText(with(mapping, "targets", sound), problems);
  }

  public DraftText withBlocksOf(String project, Catalog catalog) {
    return new DraftText(ProjectBlocks.current(flow, project, catalog), problems);
  }

  private static Flow with(Node.Mapping flow, String key, List<Node> items) {
    List<Node.Mapping.Entry> entries =
        flow.entries().stream()
            .map(
                entry ->
                    entry.key().text().equals(key)
                        ? new Node.Mapping.Entry(
                            entry.key(), new Node.Sequence(items, entry.value().span()))
                        : entry)
            .toList();
    return Binder.bind(new Node.Mapping(entries, flow.span()), Flow.class);
  }
}
