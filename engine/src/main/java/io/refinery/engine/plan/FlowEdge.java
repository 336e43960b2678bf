package io.refinery.engine.plan;

import io.refinery.contracts.document.Span;
import org.jspecify.annotations.Nullable;

/**
 * The way of one node's rows to a node that reads them.
 *
 * @param index its place in {@link FlowGraph#edges}
 * @param id made of the reader's id alone, so that it stays when a step is inserted above
 * @param route the route that is read, if {@code from} is a route step
 * @param input 0, or 1 for a step's second input, such as a join's {@code with}
 * @param span where the flow names the input, or else where the reader stands
 */
public record FlowEdge(
    int index,
    String id,
    FlowNode from,
    @Nullable String route,
    FlowNode to,
    int input,
    Span span) {

  /** What is read, as an {@code input} names it. */
  public String fromName() {
    return route == null ? from.id() : from.id() + "." + route;
  }

  /** The place of its route among those of {@code from}, or 0. */
  public int output() {
    return route == null ? 0 : from.routes().indexOf(route);
  }

  FlowEdge at(int place) {
    return new FlowEdge(place, id, from, route, to, input, span);
  }
}
