package io.refinery.engine.plan;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.privacy.Observations;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Compilation;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A checked flow, ready to run on a sample, a file or a stream. Threads may share it. */
public final class Plan {
  private final List<Stage> stages;

  /** For each stage, its action if that works row by row. */
  private final @Nullable RowAction[] rowActions;

  private final Router router;
  private final RowSchema rowSchema;
  private final Set<String> datasets;
  private final Set<String> datasetsTakenWhole;
  private final Meanings meanings;
  private final List<Problem> notes;
  private final HiddenColumns hidden;

  Plan(List<Stage> stages, Router router, Compilation compiled) {
    this.stages = List.copyOf(stages);
    rowActions =
        stages.stream()
            .map(stage -> stage.action() instanceof RowAction action ? action : null)
            .toArray(RowAction[]::new);
    this.router = router;
    rowSchema = compiled.columns().rowSchema();
    datasets = Set.copyOf(compiled.datasetsUsed());
    datasetsTakenWhole = Set.copyOf(compiled.datasetsTakenWhole());
    meanings = compiled.meanings();
    notes = List.copyOf(compiled.notes());
    hidden = HiddenColumns.of(compiled);
  }

  /**
   * Checks a flow against the columns of its input, or throws a {@code Refusal} with each problem.
   * The stages depend on the flow alone, so every process numbers a version's stages alike.
   */
  public static Plan compile(Flow flow, RowSchema input, Environment environment) {
    return new Planner(flow, input, environment).plan();
  }

  public List<Stage> stages() {
    return stages;
  }

  /** The columns of the output. */
  public RowSchema rowSchema() {
    return rowSchema;
  }

  /** The names of the datasets that the steps read. */
  public Set<String> datasets() {
    return datasets;
  }

  /** Whether the rows get all of a dataset's columns, and not just some that a step names. */
  public boolean takesEveryColumnOf(String dataset) {
    return datasetsTakenWhole.contains(dataset);
  }

  /** What compaction would do to the topic target in this place. */
  public Compaction compactionOf(int target) {
    return router.deletes().compactionOf(target);
  }

  /** The built-in meanings and the flow's own. */
  public Meanings meanings() {
    return meanings;
  }

  /** What the privacy steps hide. */
  public HiddenColumns hidden() {
    return hidden;
  }

  /** What the plan learns from its records. It is the one thing in a plan that changes. */
  public Observations observations() {
    return hidden.observations();
  }

  /** What the user should know, though it is no reason to refuse the flow. */
  public List<Problem> notes() {
    return notes;
  }

  /** Takes a stream's row as far as it can go without state. Other input has {@link BoundedRun}. */
  public void run(Row row, StreamListener listener) {
    router.deletes().observe(row);
    begin(row, listener, toKeys(listener));
  }

  /** Takes a row through a plan whose stages all work row by row. */
  public void runAlone(Row row, RowListener listener) {
    begin(
        row,
        listener,
        (waiting, stage) -> {
          throw new IllegalStateException("the step " + stage.id() + " needs other rows");
        });
  }

  /** Finds the rows that a record without a value deletes. */
  public void tombstone(Origin origin, RowListener listener) {
    router.deletes().tombstone(origin, listener);
  }

  /** Takes a row through the keyed stage at which it stopped, and onwards. */
  public void resume(Row row, Stage stage, KeyState state, StreamListener listener) {
    settle(
        row, stage, ((KeyedAction) stage.action()).apply(row, state), listener, toKeys(listener));
  }

  /** Takes a row onwards from a stage whose outcome the caller has worked out. */
  public void follow(Row row, Stage stage, Outcome outcome, StreamListener listener) {
    settle(row, stage, outcome, listener, toKeys(listener));
  }

  /** The keys under which the targets would hold a row that leaves this stage. */
  public Set<Deletion> keysAfter(Row row, Stage stage) {
    return router.deletes().keysOf(row, stage.index() + 1);
  }

  Router router() {
    return router;
  }

  void begin(Row row, RowListener listener, BiConsumer<Row, Stage> handOver) {
    if (!(row.fields() instanceof ChangeEvent change)
        || router.deletes().admit(row, change, listener)) {
      advance(row, 0, listener, handOver);
    }
  }

  /** Takes a row to its ending, or hands it over at the next stage that needs other rows. */
  void advance(Row row, int from, RowListener listener, BiConsumer<Row, Stage> handOver) {
    for (int index = from; index < rowActions.length; index++) {
      RowAction action = rowActions[index];
      if (action == null) {
        handOver.accept(row, stages.get(index));
        return;
      }
      Outcome outcome;
      try {
        outcome = action.apply(row);
      } catch (RuntimeException defect) {
        outcome = broken(defect);
      }
      if (outcome != Outcome.KEEP) {
        settle(row, stages.get(index), outcome, listener, handOver);
        return;
      }
    }
    router.route(row, listener);
  }

  void settle(
      Row row,
      Stage stage,
      Outcome outcome,
      RowListener listener,
      BiConsumer<Row, Stage> handOver) {
    if (outcome == Outcome.KEEP) {
      advance(row, stage.index() + 1, listener, handOver);
    } else if (outcome instanceof Outcome.Rejected rejected) {
      Reject reject = new Reject(stage.id(), rejected.column(), rejected.reason());
      if (stage.failsRun()) {
        listener.failed(row, reject);
      } else {
        listener.rejected(row, reject);
      }
    } else if (outcome instanceof Outcome.Rows many && !many.rows().isEmpty()) {
      advanceAll(row, many.rows(), stage.index() + 1, listener, handOver);
    } else {
      // A step that looks at other rows drops this one for their sake, as a duplicate of one.
      if (stage.action() instanceof RowAction && router.deletes().followFilters()) {
        router.deletes().dropped(row, stage.index() + 1, listener);
      }
      listener.filteredAt(row, stage);
    }
  }

  private void advanceAll(
      Row parent, List<Row> rows, int from, RowListener listener, BiConsumer<Row, Stage> handOver) {
    if (!router.deletes().followFilters()) {
      rows.forEach(each -> advance(each, from, listener, handOver));
      return;
    }
    SiblingRows siblings = new SiblingRows(router.deletes(), listener);
    BiConsumer<Row, Stage> leave = siblings::leaves;
    rows.forEach(each -> advance(each, from, siblings, leave.andThen(handOver)));
    siblings.finish(parent);
  }

  /** One record that trips a step must not stop the records behind it for good. */
  static Outcome broken(RuntimeException defect) {
    return new Outcome.Rejected(null, "the step broke on this row: " + defect);
  }

  private BiConsumer<Row, Stage> toKeys(StreamListener listener) {
    return (row, stage) -> {
      KeyedAction action = (KeyedAction) stage.action();
      Outcome outcome = Outcome.KEEP;
      byte[] key = null;
      try {
        key = action.key(row);
      } catch (RuntimeException defect) {
        outcome = broken(defect);
      }
      if (key == null) {
        settle(row, stage, outcome, listener, toKeys(listener));
      } else {
        listener.keyed(row, stage, key);
      }
    };
  }
}
