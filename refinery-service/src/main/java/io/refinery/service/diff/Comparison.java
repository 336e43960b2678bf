package io.refinery.service.diff;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.DiffReport.DiffCell;
import io.refinery.contracts.report.DiffReport.DiffExample;
import io.refinery.contracts.report.Finding;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Reject;
import io.refinery.stream.operator.SourceReaders;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs two versions on the same records, counts how their results differ, and picks examples. */
public final class Comparison {
  private static final int EXAMPLES_OF_A_CAUSE = 3;
  private static final int EXAMPLES_OF_A_CHANGE = 20;
  private static final int CELLS_IN_AN_EXAMPLE = 50;
  private static final int LONGEST_TEXT = 1_000;

  public record Side(Flow flow, Plan plan, SourceReaders readers) {}

  private enum Change {
    SAME,
    CHANGED,
    NEWLY_REJECTED,
    NEWLY_ACCEPTED,
    NEWLY_FILTERED,
    CHANGED_TOTALS
  }

  private final int records;
  private final Map<Change, Long> counts = new EnumMap<>(Change.class);
  private final Map<String, Long> columns = new LinkedHashMap<>();
  private final Map<Change, List<DiffExample>> examples = new EnumMap<>(Change.class);
  private final Map<String, Integer> shownByCause = new HashMap<>();

  /** The records' rows count from 1, in their order. A new flow has no live side. */
  public Comparison(@Nullable Side live, Side proposed, List<SourceRecord> sample) {
    records = sample.size();
    boolean byTarget =
        !proposed.plan.graph().isLine() || (live != null && !live.plan.graph().isLine());
    VersionRun before = live == null ? null : new VersionRun(live, sample, byTarget);
    VersionRun after = new VersionRun(proposed, sample, byTarget);
    for (SourceRecord record : sample) {
      Result was = before == null ? new Result() : before.of(record.row());
      Result is = after.of(record.row());
      Change change = before == null ? becoming(is) : changeOf(was, is);
      List<DiffCell> cells =
          change == Change.CHANGED || (before == null && change == Change.NEWLY_ACCEPTED)
              ? Cells.unlike(was.rows, is.rows).stream()
                  .flatMap(pair -> pair.cells().stream())
                  .toList()
              : List.of();
      note(
          change,
          record.origin(),
          () -> after.show(record),
          is.reject == null ? was.reject : is.reject,
          cells);
    }
    for (Cells.Pair pair :
        Cells.unlike(before == null ? List.of() : before.totals().rows, after.totals().rows)) {
      Result.Written row = Objects.requireNonNullElse(pair.after(), pair.before());
      note(Change.CHANGED_TOTALS, null, row::row, null, pair.cells());
    }
  }

  public DiffReport report(int liveVersion, List<Finding> resets, List<Finding> notes) {
    return new DiffReport(
        records,
        count(Change.SAME),
        count(Change.CHANGED),
        count(Change.NEWLY_REJECTED),
        count(Change.NEWLY_ACCEPTED),
        count(Change.NEWLY_FILTERED),
        examples.values().stream().flatMap(List::stream).toList(),
        count(Change.CHANGED_TOTALS),
        columns,
        liveVersion,
        resets,
        notes);
  }

  private static Change changeOf(Result was, Result is) {
    if (was.ending() == is.ending()) {
      return was.rows.equals(is.rows) ? Change.SAME : Change.CHANGED;
    }
    return becoming(is);
  }

  private static Change becoming(Result is) {
    return switch (is.ending()) {
      case OUT -> Change.NEWLY_ACCEPTED;
      case FILTERED -> Change.NEWLY_FILTERED;
      case REJECTED -> Change.NEWLY_REJECTED;
    };
  }

  /**
   * A common change must not crowd out a rare one, so each column and step has its own examples.
   */
  private void note(
      Change change,
      @Nullable String origin,
      Supplier<@Nullable String> record,
      @Nullable Reject reject,
      List<DiffCell> cells) {
    counts.merge(change, 1L, Long::sum);
    if (change == Change.SAME) {
      return;
    }
    List<String> changed = cells.stream().map(DiffCell::column).distinct().toList();
    changed.stream()
        .filter(column -> columns.size() < Limits.COLUMNS || columns.containsKey(column))
        .forEach(column -> columns.merge(column, 1L, Long::sum));
    List<DiffExample> shown = examples.computeIfAbsent(change, kind -> new ArrayList<>());
    List<String> causes =
        changed.isEmpty() ? List.of(reject == null ? "" : reject.step()) : changed;
    if (shown.size() == EXAMPLES_OF_A_CHANGE
        || causes.stream()
            .allMatch(
                cause -> shownByCause.getOrDefault(change + cause, 0) >= EXAMPLES_OF_A_CAUSE)) {
      return;
    }
    causes.forEach(cause -> shownByCause.merge(change + cause, 1, Integer::sum));
    shown.add(
        new DiffExample(
            origin,
            change.name().toLowerCase(Locale.ROOT),
            shortened(record.get()),
            reject == null ? null : shortened("step \"" + reject.step() + "\": " + reject.reason()),
            cells.stream()
                .limit(CELLS_IN_AN_EXAMPLE)
                .map(
                    cell ->
                        new DiffCell(
                            cell.row(),
                            cell.column(),
                            shortened(cell.before()),
                            shortened(cell.after())))
                .toList()));
  }

  private long count(Change change) {
    return counts.getOrDefault(change, 0L);
  }

  private static @Nullable String shortened(@Nullable String text) {
    return text != null && text.length() > LONGEST_TEXT
        ? text.substring(0, LONGEST_TEXT) + "…"
        : text;
  }
}
