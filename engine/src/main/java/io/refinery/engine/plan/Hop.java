package io.refinery.engine.plan;

import io.refinery.engine.step.RouteAction;
import io.refinery.engine.step.RowAction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What happens next to a row. A plan's hops are its graph in the form in which rows walk it. */
sealed interface Hop {
  /** A stage that works row by row. */
  record Work(Stage stage, RowAction action, Hop next) implements Hop {}

  /** A stage that sends the row down one of its routes. */
  record Choose(Stage stage, RouteAction action) implements Hop {}

  /** A stage that needs other rows, at which the row is handed over. */
  record Wait(Stage stage, int input) implements Hop {}

  /** An edge to a step. */
  record Cross(FlowEdge edge, Hop next) implements Hop {}

  /** The row gets the columns of a merge. */
  record Align(RowAction alignment, Hop next) implements Hop {}

  /** Each reader gets a copy. */
  record Fork(List<Reader> readers) implements Hop {}

  /** A step, or the targets that share one copy of a row, with the edges that lead there. */
  record Reader(List<FlowEdge> edges, Hop next) {}

  /** The way out to some targets. */
  record Exit(Router router) implements Hop {}

  /** Nothing reads the rows that this stage sends here. */
  record End(@Nullable Stage stage) implements Hop {}
}
