package io.refinery.engine.plan;

import io.refinery.contracts.document.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source, a step or a target in a {@link FlowGraph}.
 *
 * @param id a source's name, a step's id, or {@code target:} and a target's name
 * @param place its place among the flow's sources, steps or targets, from 0
 * @param routes the names of its routes, if it is a route step
 */
public record FlowNode(String id, Kind kind, int place, Node.Mapping written, List<String> routes) {
  public enum Kind {
    SOURCE,
    STEP,
    TARGET
  }

  /** The step that its rejects and problems name. */
  String stepId() {
    return switch (kind) {
      case SOURCE -> Reject.SOURCE;
      case STEP -> id;
      case TARGET -> Reject.TARGET;
    };
  }

  // Nodes are keys of maps, and what was written may be long.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FlowNode node
        && node.kind == kind
        && node.place == place
        && node.id.equals(id);
  }

  @Override
  public int hashCode() {
    return 31 * id.hashCode() + place;
  }

  @Override
  public String toString() {
    return id;
  }
}
