package io.refinery.service.trace;

import static java.util.Objects.requireNonNullElse;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.report.TraceReport.TraceChange;
import io.refinery.contracts.report.TraceReport.TraceStep;
import io.refinery.engine.plan.Deletion;
import io.refinery.engine.plan.Delivery;
import io.refinery.engine.plan.FlowNode;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.plan.StageWatcher;
import io.refinery.engine.plan.StreamListener;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.ChangeOperator;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.value.Json;
import io.refinery.service.diff.Cells;
import io.refinery.service.trace.Walk.Ending;
import io.refinery.service.trace.Walk.Result;
import io.refinery.stream.operator.RecordOrigin;
import io.refinery.stream.operator.SourceReaders;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one record through a plan as a stream does, with no state, and notes what each step does.
 */
final class Rerun implements StreamListener, StageWatcher {
  private static final int MOST_CHANGES = 200;

  private final Plan plan;
  private final Flow flow;
  private final Function<Stage, @Nullable String> doubts;
  private final @Nullable String duplicateAt;
  private final List<TraceStep> steps = new ArrayList<>();
  private final List<Ending> endings = new ArrayList<>();
  private final Map<String, List<String>> rows = new HashMap<>();
  private final Set<String> duplicateSteps = new LinkedHashSet<>();
  private final Set<String> hidingSteps = new HashSet<>();
  private long room = Limits.DIFF_OUTPUT_LENGTH;
  private boolean isLost;
  private boolean isFull;

  // One step may be several stages, which are listed as one.
  private @Nullable Row current;
  private @Nullable Stage lastStage;
  private String entered = "";
  private boolean isListed;

  /**
   * @param doubts gives the reason why a stage cannot be run as it was, after which nothing is
   *     known
   * @param duplicateAt the step that is to take the record for a duplicate, if any
   */
  Rerun(
      Plan plan,
      Flow flow,
      Function<Stage, @Nullable String> doubts,
      @Nullable String duplicateAt) {
    this.plan = plan;
    this.flow = flow;
    this.doubts = doubts;
    this.duplicateAt = duplicateAt;
  }

  static boolean holdsRows(Stage stage) {
    return stage.action() instanceof Operator operator
        && (operator.eventTime() != null || operator instanceof ChangeOperator);
  }

  void run(SourceRecord record, SourceReaders.Bound source) {
    RecordOrigin origin = source.originOf(record);
    Reading reading = RecordTexts.read(record, source.reader());
    if (reading instanceof Fields fields) {
      plan.run(new Row(fields, origin), this);
    } else if (reading == null) {
      plan.tombstone(origin, this);
    }
    if (reading instanceof Reading.Unreadable || origin.keyFault() != null) {
      endings.add(0, new Ending(Result.REJECTED, Reject.SOURCE));
    }
  }

  /** The steps that were taken to let the record pass, and might have known its key already. */
  Set<String> duplicateSteps() {
    return duplicateSteps;
  }

  Walk walk() {
    Ending ending =
        Stream.of(Result.REJECTED, Result.UNKNOWN, Result.OUT, Result.FILTERED)
            .flatMap(result -> endings.stream().filter(each -> each.result() == result))
            .findFirst()
            .orElse(new Ending(Result.FILTERED, Reject.TARGET));
    return new Walk(steps, Set.of(ending), room < 0 ? Map.of() : rows, Set.of(), hidingSteps);
  }

  @Override
  public StageWatcher watcher() {
    return this;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Two of a record's rows may be equal.
  public void entering(Row row, Stage stage) {
    String doubt = isLost ? null : doubts.apply(stage);
    if (row != current || lastStage == null || !lastStage.id().equals(stage.id())) {
      isListed = false;
      entered = isLost || isFull ? "" : text(row);
    }
    current = row;
    lastStage = stage;
    if (plan.hidden().areHiddenBy(stage.id())) {
      hidingSteps.add(stage.id());
    }
    if (doubt != null) {
      list(stage, "unknown", doubt, List.of());
      end(Result.UNKNOWN, null);
      isLost = true;
    }
  }

  @Override
  public void left(Row row, Stage stage, Outcome outcome) {
    if (isLost || isFull) {
      return;
    } else if (outcome == Outcome.KEEP) {
      list(stage, "kept", null, changes(List.of(row)));
    } else if (outcome instanceof Outcome.Rows many && many.rows().size() == 1) {
      list(stage, "kept", null, changes(many.rows()));
      current = many.rows().get(0);
    } else if (outcome instanceof Outcome.Rows many && !many.rows().isEmpty()) {
      list(stage, "split", "into " + many.rows().size() + " rows", changes(many.rows()));
    } else if (outcome instanceof Outcome.Rejected rejected) {
      list(stage, "rejected", rejected.reason(), List.of());
    } else {
      list(stage, "filtered", null, List.of());
    }
  }

  @Override
  public void skipped(Row row, Stage stage) {
    list(stage, "skipped", "its if is not true", List.of());
  }

  @Override
  public void routed(Row row, Stage stage, int route) {
    list(stage, "routed", "to " + plan.nodeOf(stage).routes().get(route), List.of());
  }

  @Override
  public void keyed(Row row, Stage stage, int input, byte[] key) {
    entering(row, stage);
    if (holdsRows(stage)) {
      list(
          stage,
          "held",
          "what it made of this row and others cannot be worked out from one record",
          List.of());
      end(Result.OUT, stage.id());
    } else if (!((Operator) stage.action()).standsForRow()) {
      list(
          stage,
          "unknown",
          "it goes by earlier records, and its state of that time is not kept",
          List.of());
      end(Result.UNKNOWN, null);
    } else if (stage.id().equals(duplicateAt)) {
      list(stage, "filtered", "an earlier record had the same key", List.of());
      plan.follow(row, stage, Outcome.DROP, this);
    } else {
      duplicateSteps.add(stage.id());
      left(row, stage, Outcome.KEEP);
      plan.follow(row, stage, Outcome.KEEP, this);
    }
  }

  @Override
  public void refined(Row row, List<Delivery> deliveries) {
    List<String> names = new ArrayList<>();
    String text = room < 0 || isLost ? null : text(row);
    for (Delivery delivery : deliveries) {
      Target target = flow.targets().get(delivery.target());
      String topic = requireNonNullElse(delivery.topic(), target.topics().get(0));
      names.add(target.hasSink() ? target.name() : topic);
      if (text != null) {
        rows.computeIfAbsent(topic, first -> new ArrayList<>()).add(text);
      }
    }
    atTarget("written", "to " + String.join(", ", names));
    end(Result.OUT, Reject.TARGET);
  }

  @Override
  public void deleted(Row row, List<Deletion> deletions) {
    atTarget("written", "as a delete");
    end(Result.OUT, Reject.TARGET);
  }

  @Override
  public void truncated(Row row, List<Integer> targets) {
    atTarget("written", "as an order to empty it");
    end(Result.OUT, Reject.TARGET);
  }

  @Override
  public void filtered(Row row) {
    atTarget("filtered", "no target takes it");
    end(Result.FILTERED, Reject.TARGET);
  }

  @Override
  public void filteredAt(Row row, Stage stage) {
    end(Result.FILTERED, stage.id());
  }

  @Override
  public void rejected(Row row, Reject reject) {
    if (reject.step().equals(Reject.TARGET)) {
      atTarget("rejected", reject.reason());
    }
    end(Result.REJECTED, reject.step());
  }

  @Override
  public void failed(Row row, Reject reject) {
    rejected(row, reject);
  }

  private void end(Result result, @Nullable String step) {
    Ending ending = new Ending(result, step);
    if (!isLost && !endings.contains(ending)) {
      endings.add(ending);
    }
  }

  private void atTarget(String outcome, String note) {
    lastStage = null;
    add(new TraceStep(Reject.TARGET, "", outcome, note, List.of()));
  }

  private void list(Stage stage, String outcome, @Nullable String note, List<TraceChange> changes) {
    if (isListed && !isLost && !isFull) {
      steps.remove(steps.size() - 1);
    }
    FlowNode node = plan.nodeOf(stage);
    isListed = node.kind() == FlowNode.Kind.STEP || !outcome.equals("kept") || !changes.isEmpty();
    if (isListed) {
      add(new TraceStep(stage.id(), Json.write(node.written().value()), outcome, note, changes));
    }
  }

  private void add(TraceStep step) {
    if (isLost || isFull) {
      return;
    }
    isFull = steps.size() == Limits.TRACE_STEPS || room < 0;
    steps.add(
        isFull
            ? new TraceStep(
                step.id(),
                step.definition(),
                "unknown",
                "the rest is more than a trace lists",
                List.of())
            : step);
  }

  /** Each of several rows has its own changes, from the row that came. */
  private List<TraceChange> changes(List<Row> made) {
    List<TraceChange> changes = new ArrayList<>();
    for (int at = 0; at < made.size() && changes.size() <= MOST_CHANGES && room >= 0; at++) {
      String prefix = made.size() == 1 ? "" : "row " + (at + 1) + ": ";
      Cells.between(entered, text(made.get(at)))
          .forEach(
              cell ->
                  changes.add(
                      new TraceChange(prefix + cell.column(), cell.before(), cell.after(), true)));
    }
    if (changes.size() > MOST_CHANGES) {
      changes.subList(MOST_CHANGES, changes.size()).clear();
      changes.add(new TraceChange("(more)", null, null, false));
    }
    return changes;
  }

  private String text(Row row) {
    String text = RecordTexts.json(row);
    room -= text.length();
    return text;
  }
}
