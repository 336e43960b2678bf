package io.refinery.engine.step;

import io.refinery.engine.row.Row;

/** Chooses one of a {@link Branching} step's routes for each row. Taken alone, it is a filter. */
public interface RouteAction extends RowAction {
  /** The route, by its place, counts only for a row that is kept. */
  record Choice(Outcome outcome, int route) {
    public static Choice ofNone(Outcome outcome) {
      return new Choice(outcome, -1);
    }
  }

  Choice choose(Row row);

  @Override
  default Outcome apply(Row row) {
    return choose(row).outcome();
  }
}
