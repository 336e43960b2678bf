package io.refinery.engine.plan;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.row.Heading;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import java.util.List;
import java.util.Set;

/** A checked flow, ready to run on a sample, a file or a stream. Threads may share it. */
public final class Plan {
  private final List<Stage> stages;
  private final Router router;
  private final Heading heading;
  private final Set<String> datasets;
  private final List<Problem> notes;

  Plan(
      List<Stage> stages,
      Router router,
      Heading heading,
      Set<String> datasets,
      List<Problem> notes) {
    this.stages = List.copyOf(stages);
    this.router = router;
    this.heading = heading;
    this.datasets = Set.copyOf(datasets);
    this.notes = List.copyOf(notes);
  }

  /**
   * Checks a flow against the columns of its input, or throws a {@code Refusal} with each problem.
   * The stages depend on the flow alone, so every process numbers a version's stages alike.
   */
  public static Plan compile(Flow flow, Heading input, Environment environment) {
    return new Planner(flow, input, environment).plan();
  }

  public List<Stage> stages() {
    return stages;
  }

  /** The columns of the output. */
  public Heading heading() {
    return heading;
  }

  /** The names of the datasets that the steps read. */
  public Set<String> datasets() {
    return datasets;
  }

  /** What the user should know, though it is no reason to refuse the flow. */
  public List<Problem> notes() {
    return notes;
  }

  /** Takes a source row as far as it can go without state. */
  public void run(Row row, Fates fates) {
    advance(row, 0, fates);
  }

  /** Takes a row through the keyed stage at which it stopped, and onwards. */
  public void resume(Row row, Stage stage, KeyState state, Fates fates) {
    Outcome outcome = ((KeyedAction) stage.action()).apply(row, state);
    if (outcome == Outcome.KEEP) {
      advance(row, stage.index() + 1, fates);
    } else {
      settle(row, stage, outcome, fates);
    }
  }

  private void advance(Row row, int from, Fates fates) {
    for (int index = from; index < stages.size(); index++) {
      Stage stage = stages.get(index);
      Outcome outcome = Outcome.KEEP;
      byte[] key = null;
      try {
        if (stage.action() instanceof RowAction action) {
          outcome = action.apply(row);
        } else {
          key = ((KeyedAction) stage.action()).key(row);
        }
      } catch (RuntimeException defect) {
        // One record that trips a step must not stop the records behind it for good.
        outcome = new Outcome.Rejected(null, "the step broke on this row: " + defect);
      }
      if (key != null) {
        fates.keyed(row, stage, key);
        return;
      } else if (outcome != Outcome.KEEP) {
        settle(row, stage, outcome, fates);
        return;
      }
    }
    router.route(row, fates);
  }

  private void settle(Row row, Stage stage, Outcome outcome, Fates fates) {
    if (outcome instanceof Outcome.Rejected rejected) {
      Reject reject = new Reject(stage.id(), rejected.column(), rejected.reason());
      if (stage.failsRun()) {
        fates.failed(row, reject);
      } else {
        fates.rejected(row, reject);
      }
    } else if (outcome instanceof Outcome.Rows many && !many.rows().isEmpty()) {
      many.rows().forEach(each -> advance(each, stage.index() + 1, fates));
    } else {
      fates.filtered(row);
    }
  }
}
