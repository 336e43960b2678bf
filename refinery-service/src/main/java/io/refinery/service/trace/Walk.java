package io.refinery.service.trace;

import io.refinery.contracts.report.DiffReport.DiffCell;
import io.refinery.contracts.report.TraceReport.TraceChange;
import io.refinery.contracts.report.TraceReport.TraceStep;
import io.refinery.service.diff.Cells;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way that a record may have taken through a flow, or what several such ways have in common.
 *
 * @param endings more than one if the ways end differently
 * @param rows what it gives each target topic, as JSON
 * @param unknownColumns those in which the ways' rows differ
 * @param hidingSteps the ids of the privacy steps on the way
 */
record Walk(
    List<TraceStep> steps,
    Set<Ending> endings,
    Map<String, List<String>> rows,
    Set<String> unknownColumns,
    Set<String> hidingSteps) {

  /** As the flow's status would count the record. */
  enum Result {
    OUT,
    FILTERED,
    REJECTED,
    PENDING,
    UNREAD,
    UNKNOWN
  }

  record Ending(Result result, @Nullable String step) {}

  static final Walk NONE =
      new Walk(List.of(), Set.of(new Ending(Result.UNKNOWN, null)), Map.of(), Set.of(), Set.of());

  /** The ending, as far as the ways agree on it. */
  Ending ending() {
    Ending first = endings.iterator().next();
    if (endings.size() == 1) {
      return first;
    }
    boolean agree = endings.stream().allMatch(each -> each.result == first.result);
    return new Ending(agree ? first.result : Result.UNKNOWN, null);
  }

  /** Keeps what this and another way agree on. The note goes on the step at which they part. */
  Walk or(Walk other, String note) {
    List<TraceStep> common = new ArrayList<>();
    for (int at = 0; at < Math.min(steps.size(), other.steps.size()); at++) {
      TraceStep one = steps.get(at);
      TraceStep two = other.steps.get(at);
      if (!one.id().equals(two.id())) {
        break;
      } else if (!one.outcome().equals(two.outcome())
          || (one.outcome().equals("routed") && !Objects.equals(one.note(), two.note()))) {
        common.add(new TraceStep(one.id(), one.definition(), "unknown", note, List.of()));
        break;
      }
      List<TraceChange> changes =
          Stream.concat(one.changes().stream(), two.changes().stream())
              .map(
                  each ->
                      one.changes().contains(each) && two.changes().contains(each)
                          ? each
                          : unknown(each))
              .distinct()
              .toList();
      String agreed = Objects.equals(one.note(), two.note()) ? one.note() : null;
      common.add(new TraceStep(one.id(), one.definition(), one.outcome(), agreed, changes));
    }
    Set<String> unknown = union(unknownColumns, other.unknownColumns);
    Map<String, List<String>> allRows = new HashMap<>(other.rows);
    rows.forEach(
        (topic, own) -> {
          List<String> others = other.rows.getOrDefault(topic, List.of());
          for (int at = 0; at < Math.min(own.size(), others.size()); at++) {
            Cells.between(own.get(at), others.get(at)).forEach(cell -> unknown.add(cell.column()));
          }
          allRows.put(topic, own);
        });
    return new Walk(
        common,
        union(endings, other.endings),
        allRows,
        unknown,
        union(hidingSteps, other.hidingSteps));
  }

  /** The columns in which an output differs from the most similar row for its topic. */
  Set<String> differences(String topic, String output) {
    return rows.getOrDefault(topic, List.of()).stream()
        .map(
            row ->
                Cells.between(row, output).stream()
                    // A target may leave columns out, or fill some in.
                    .filter(cell -> cell.before() != null && cell.after() != null)
                    .map(DiffCell::column)
                    .filter(column -> !unknownColumns.contains(column) && !column.startsWith("("))
                    .collect(Collectors.toSet()))
        .min(Comparator.comparingInt(Set::size))
        .orElse(Set.of());
  }

  /** The same way, without any claim about the values of these columns. */
  Walk doubting(Set<String> columns) {
    List<TraceStep> doubted = new ArrayList<>();
    for (TraceStep step : steps) {
      List<TraceChange> changes =
          step.changes().stream()
              .map(each -> columns.contains(each.column()) ? unknown(each) : each)
              .toList();
      doubted.add(
          new TraceStep(step.id(), step.definition(), step.outcome(), step.note(), changes));
    }
    return new Walk(doubted, endings, rows, union(unknownColumns, columns), hidingSteps);
  }

  private static TraceChange unknown(TraceChange change) {
    return new TraceChange(change.column(), null, null, false);
  }

  private static <T> Set<T> union(Set<T> one, Set<T> other) {
    Set<T> both = new LinkedHashSet<>(one);
    both.addAll(other);
    return both;
  }
}
