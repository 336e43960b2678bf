package io.refinery.engine.plan;

import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RouteAction;
import io.refinery.engine.step.RowAction;
import java.util.List;
import java.util.function.BiConsumer;

/** Takes a row along a plan's hops to its endings, or to the stages that need other rows. */
final class Traversal {
  private final Wiring wiring;
  private final DeleteRouter deleteRouter;

  Traversal(Wiring wiring, DeleteRouter deleteRouter) {
    this.wiring = wiring;
    this.deleteRouter = deleteRouter;
  }

  /** Starts a record, or each of its rows if it is still a list of them. */
  void enter(Row row, Hop entry, RowListener listener, HandOver handOver) {
    Fields record = row.fields();
    if (record == null || !record.isList() || row.shape() != record.shape()) {
      advance(row, entry, listener, handOver);
      return;
    }
    List<Row> rows = record.rows(row.origin());
    if (rows.isEmpty()) {
      listener.filtered(row);
    } else {
      asSiblings(
          row,
          listener,
          handOver,
          (to, waiting) -> rows.forEach(each -> advance(each, entry, to, waiting)));
    }
  }

  void advance(Row row, Hop from, RowListener listener, HandOver handOver) {
    boolean watched = listener.repeat(row) != null || listener.edgeCounts() != null;
    StageWatcher watcher = listener.watcher();
    Hop hop = from;
    while (true) {
      if (hop instanceof Hop.Work work) {
        Outcome outcome = watcher == null ? apply(work, row) : applyWatched(work, row, watcher);
        if (outcome == Outcome.KEEP) {
          hop = work.next();
        } else if (outcome == Outcome.DROP && work.action() instanceof ConditionStage) {
          hop = wiring.routed(work.stage()).get(0);
        } else {
          settle(row, work.stage(), outcome, listener, handOver);
          return;
        }
      } else if (hop instanceof Hop.Cross cross) {
        if (watched && !crosses(row, cross.edge(), listener)) {
          listener.filtered(row);
          return;
        }
        hop = cross.next();
      } else if (hop instanceof Hop.Align align) {
        var unused = align.alignment().apply(row);
        hop = align.next();
      } else {
        leave(row, hop, listener, handOver);
        return;
      }
    }
  }

  private static Outcome apply(Hop.Work work, Row row) {
    try {
      return work.action().apply(row);
    } catch (RuntimeException defect) {
      return Plan.broken(defect);
    }
  }

  private static Outcome applyWatched(Hop.Work work, Row row, StageWatcher watcher) {
    watcher.entering(row, work.stage());
    Outcome outcome = apply(work, row);
    if (outcome == Outcome.DROP && work.action() instanceof ConditionStage) {
      watcher.skipped(row, work.stage());
    } else {
      watcher.left(row, work.stage(), outcome);
    }
    return outcome;
  }

  /** Takes a row on from a stage that has decided what becomes of it. */
  void settle(Row row, Stage stage, Outcome outcome, RowListener listener, HandOver handOver) {
    if (outcome == Outcome.KEEP) {
      advance(row, wiring.after(stage), listener, handOver);
    } else if (outcome instanceof Outcome.Rejected rejected) {
      Reject reject = new Reject(stage.id(), rejected.column(), rejected.reason());
      if (stage.failsRun()) {
        listener.failed(row, reject);
      } else {
        listener.rejected(row, reject);
      }

    } else if (outcome instanceof Outcome.Rows many && !many.rows().isEmpty()) {
      asSiblings(
          row,
          listener,
          handOver,
          (to, waiting) ->
              many.rows().forEach(each -> advance(each, wiring.after(stage), to, waiting)));
    } else {
      // A step that looks at other rows drops this one for their sake, as a duplicate of one.
      if (stage.action() instanceof RowAction) {
        deleteRouter.dropped(row, stage, DeleteRouter.NO_ROUTE, listener);
      }
      listener.filteredAt(row, stage);
    }
  }

  /** Counts a row on an edge, unless a replay leaves that edge out. */
  static boolean crosses(Row row, FlowEdge edge, RowListener listener) {
    Repeat repeat = listener.repeat(row);
    if (repeat != null && !repeat.follows(row, edge)) {
      return false;
    }
    long[] counts = listener.edgeCounts();
    if (counts != null) {
      counts[edge.index()]++;
    }
    return true;
  }

  static RouteAction.Choice choice(RouteAction action, Row row) {
    try {
      return action.choose(row);
    } catch (RuntimeException defect) {
      return RouteAction.Choice.ofNone(Plan.broken(defect));
    }
  }

  private void leave(Row row, Hop hop, RowListener listener, HandOver handOver) {
    if (hop instanceof Hop.Exit exit) {
      exit.router().route(row, deleteRouter, listener);
    } else if (hop instanceof Hop.Choose choose) {
      route(row, choose, listener, handOver);
    } else if (hop instanceof Hop.Wait wait) {
      handOver.accept(row, wait.stage(), wait.input());
    } else if (hop instanceof Hop.Fork fork) {
      asSiblings(row, listener, handOver, (to, waiting) -> fork(row, fork, to, waiting));
    } else if (hop instanceof Hop.End end && end.stage() != null) {
      listener.filteredAt(row, end.stage());
    } else {
      listener.filtered(row);
    }
  }

  private void fork(Row row, Hop.Fork fork, RowListener listener, HandOver handOver) {
    Repeat repeat = listener.repeat(row);
    boolean followed = false;
    for (Hop.Reader reader : fork.readers()) {
      if (repeat == null || repeat.followsAny(row, reader.edges())) {
        followed = true;
        advance(Forks.copyFor(row, reader.edges().get(0).id()), reader.next(), listener, handOver);
      }
    }
    if (!followed) {
      listener.filtered(row);
    }
  }

  /** For the other routes the step is a filter, which may delete the row's key below them. */
  private void route(Row row, Hop.Choose choose, RowListener listener, HandOver handOver) {
    Stage stage = choose.stage();
    RouteAction.Choice choice = choice(choose.action(), row);
    StageWatcher watcher = listener.watcher();
    if (watcher != null) {
      watcher.entering(row, stage);
      if (choice.outcome() == Outcome.KEEP) {
        watcher.routed(row, stage, choice.route());
      } else {
        watcher.left(row, stage, choice.outcome());
      }
    }
    if (choice.outcome() != Outcome.KEEP) {
      settle(row, stage, choice.outcome(), listener, handOver);
      return;
    }
    int route = choice.route();
    Hop next = wiring.routed(stage).get(route);
    if (!deleteRouter.followFilters()) {
      advance(row, next, listener, handOver);
      return;
    }
    asSiblings(
        row,
        listener,
        handOver,
        (to, waiting) -> {
          deleteRouter.dropped(row, stage, route, to);
          advance(row.copy(), next, to, waiting);
        });
  }

  private void asSiblings(
      Row parent,
      RowListener listener,
      HandOver handOver,
      BiConsumer<RowListener, HandOver> moving) {
    if (!deleteRouter.followFilters()) {
      moving.accept(listener, handOver);
      return;
    }
    SiblingRows siblings = new SiblingRows(deleteRouter, listener);
    moving.accept(
        siblings,
        (row, stage, input) -> {
          if (input == 0) {
            siblings.leaves(row, stage);
          }
          handOver.accept(row, stage, input);
        });
    siblings.finish(parent);
  }
}
