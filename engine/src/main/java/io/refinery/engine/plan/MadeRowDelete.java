package io.refinery.engine.plan;

import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RouteAction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Deletes a row that an operator has made. The row itself walks to the targets, past any filter, so
 * that its key is hidden just as it was when it was written.
 */
final class MadeRowDelete {
  private final Plan plan;
  private final RowListener listener;
  private final HiddenColumns nothingMore;
  private final Set<List<Object>> done = new HashSet<>();

  MadeRowDelete(Plan plan, RowListener listener) {
    this.plan = plan;
    this.listener = listener;
    nothingMore = HiddenColumns.together(List.of(), plan.observations());
  }

  void walk(Row row, Hop hop) {
    if (hop instanceof Hop.Work work) {
      work(row, work);
    } else if (hop instanceof Hop.Choose choose) {
      route(row, choose);
    } else if (hop instanceof Hop.Wait wait && wait.input() == 0) {
      walk(row, plan.wiring().after(wait.stage()));
    } else if (hop instanceof Hop.Cross cross) {
      walk(row, cross.next());
    } else if (hop instanceof Hop.Align align) {
      var unused = align.alignment().apply(row);
      walk(row, align.next());
    } else if (hop instanceof Hop.Fork fork) {
      fork.readers()
          .forEach(reader -> walk(Forks.copyFor(row, reader.edges().get(0).id()), reader.next()));
    } else if (hop instanceof Hop.Exit exit) {
      delete(row, exit.router());
    }
  }

  /** A step may reject the row's figures and have passed earlier ones, unless it hides a value. */
  private void work(Row row, Hop.Work work) {
    Outcome outcome;
    try {
      outcome = work.action().apply(row);
    } catch (RuntimeException defect) {
      outcome = Plan.broken(defect);
    }
    if (outcome instanceof Outcome.Rows many && !many.rows().isEmpty()) {
      many.rows().forEach(each -> walk(each, work.next()));
    } else if (outcome == Outcome.DROP && work.action() instanceof ConditionStage) {
      walk(row, plan.wiring().routed(work.stage()).get(0));
    } else if (!(outcome instanceof Outcome.Rejected
        && plan.hidden().areHiddenBy(work.stage().id()))) {
      walk(row, work.next());
    }
  }

  /**
   * Earlier rows may have taken another route, but that may show a key which the row's own hides.
   */
  private void route(Row row, Hop.Choose choose) {
    List<Hop> routes = plan.wiring().routed(choose.stage());
    RouteAction.Choice choice = Traversal.choice(choose.action(), row);
    if (plan.hidden().isEmpty()) {
      routes.forEach(route -> walk(row.copy(), route));
    } else if (choice.outcome() == Outcome.KEEP) {
      walk(row, routes.get(choice.route()));
    }
  }

  private void delete(Row row, Router router) {
    List<Deletion> deletions = new ArrayList<>();
    for (TargetKey key : router.deletingKeys()) {
      if (key.deletionOf(row, KeyTracer.Absence.NULL) instanceof Deletion deletion
          && done.add(List.of(deletion, row.origin().redaction()))) {
        deletions.add(deletion);
      }
    }
    if (!deletions.isEmpty()) {
      listener.deleted(row, deletions, nothingMore);
    }
  }
}
