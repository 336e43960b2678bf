package io.refinery.service.editor;

import io.refinery.contracts.Limits;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Bytes;
import io.refinery.service.editor.SheetReport.StepCounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sample as it is after one step. Threads share it, so its rows must not be changed. */
public final class Sheet {
  private final @Nullable Sheet previous;
  private final List<Line> lines;
  private final List<Row> rows;
  private final RowSchema rowSchema;
  private final Plan plan;
  private final StepCounts counts;
  private final Extent extent;
  private final Map<String, Integer> changes = new ConcurrentHashMap<>();
  private final Map<String, ColumnSummary> summaries = new ConcurrentHashMap<>();

  /**
   * @param exact whether all of the source's rows came to the step
   * @param complete whether all that then leave it are here
   * @param cut whether a step made more rows than a preview holds
   */
  private record Extent(boolean exact, boolean complete, boolean cut) {}

  private Sheet(
      @Nullable Sheet previous, List<Line> lines, Plan plan, StepCounts counts, Extent extent) {
    this.previous = previous;
    this.lines = lines;
    this.plan = plan;
    this.counts = counts;
    this.extent = extent;
    rows = lines.stream().filter(Line::kept).map(Line::row).toList();
    rowSchema = plan.rowSchema().including(rows);
  }

  /** The sample with what its source declares, such as types, applied. */
  static Sheet of(Sample sample, Plan declared) {
    List<Line> lines = new ArrayList<>(sample.lines());
    if (!declared.stages().isEmpty()) {
      List<Row> readable = lines.stream().filter(Line::kept).map(Line::row).toList();
      lines.removeIf(Line::kept);
      StepRun.of(declared, readable, readerOf(readable), Long.MAX_VALUE)
          .forEach(line -> lines.add(line.asRead()));
    }
    Extent extent = new Extent(sample.whole(), sample.whole(), false);
    return new Sheet(null, lines, declared, StepCounts.of(lines), extent);
  }

  /** The first lines that a step made of all rows, with the counts of them all. */
  static Sheet ofAllRows(@Nullable Sheet previous, List<Line> lines, Plan step, StepCounts counts) {
    boolean complete = StepCounts.of(lines).rows() == counts.rows();
    return new Sheet(previous, lines, step, counts, new Extent(true, complete, false));
  }

  Sheet after(Plan step) {
    long most =
        Math.max(
            Limits.SAMPLE_ROWS + 1,
            Limits.PREVIEW_CELLS / Math.max(10, step.rowSchema().columns().size()));
    List<Line> next = StepRun.of(step, rows, reader(), most);
    boolean cut = next.size() == most;
    boolean complete = extent.complete && !cut;
    return new Sheet(
        this, next, step, StepCounts.of(next), new Extent(complete, complete, extent.cut || cut));
  }

  /** This sheet as if its step and those before it, so many in all, had been one step. */
  Sheet together(int steps) {
    if (steps < 2 || previous == null || previous.previous == null) {
      return this;
    }
    Sheet earlier = previous.together(steps - 1);
    IdentityHashMap<Row, @Nullable Row> madeOf = new IdentityHashMap<>();
    earlier.lines.forEach(line -> madeOf.put(line.row(), line.before()));
    List<Line> merged = new ArrayList<>();
    for (Line line : lines) {
      Row first = madeOf.get(line.before());
      Row shown = line.kept() || first == null ? line.row() : first;
      merged.add(new Line(shown, first, line.kept(), line.reject()));
    }
    earlier.lines.stream().filter(line -> !line.kept()).forEach(merged::add);
    return new Sheet(earlier.previous, merged, plan, counts, extent);
  }

  /** Gives the fields of a row that a step has parked, without the source's own reader. */
  FieldsReader reader() {
    return readerOf(rows);
  }

  private static FieldsReader readerOf(List<Row> rows) {
    Map<Bytes, Fields> known = new HashMap<>();
    return bytes -> {
      if (known.isEmpty()) {
        rows.stream()
            .flatMap(row -> Stream.ofNullable(row.fields()))
            .forEach(fields -> known.put(new Bytes(fields.bytes()), fields));
      }
      return Objects.requireNonNull(known.get(new Bytes(bytes)));
    };
  }

  /** The rows that are still there. */
  public List<Row> rows() {
    return rows;
  }

  public RowSchema rowSchema() {
    return rowSchema;
  }

  public Meanings meanings() {
    return plan.meanings();
  }

  /** The rows, and among them those that this step took out. */
  List<Line> lines() {
    return lines;
  }

  /** Whether a step made more rows than a preview holds. */
  boolean isCut() {
    return extent.cut;
  }

  /** Whether it holds every row that the whole source gives at this step. */
  boolean isComplete() {
    return extent.complete;
  }

  /** Whether the step sums up, orders or matches rows, and saw only some of the source's. */
  boolean isPartial() {
    return !extent.exact && (!StepRun.isRowByRow(plan) || !plan.datasets().isEmpty());
  }

  StepCounts counts() {
    return counts;
  }

  RowSchema headingBefore() {
    return previous == null ? rowSchema : previous.rowSchema;
  }

  /** Roughly what it takes to hold, in cells. */
  int weight() {
    return Math.toIntExact(
        Math.min(Integer.MAX_VALUE, (lines.size() + 100L) * (rowSchema.columns().size() + 20)));
  }

  /** How many of a column's cells this step changed. */
  int changes(String column) {
    return changes.computeIfAbsent(
        column,
        name -> {
          Slot slot = new Slot(name);
          return (int) lines.stream().filter(line -> line.changes(slot)).count();
        });
  }

  /** Most steps leave most columns alone, and those keep the summary that they had. */
  ColumnSummary summary(Column column) {
    if (previous != null
        && column.equals(previous.rowSchema.find(column.name()))
        && hasEachRowOnce(previous)
        && changes(column.name()) == 0) {
      return previous.summary(column);
    }
    return summaries.computeIfAbsent(
        column.name(), name -> ColumnSummary.of(column, rows, meanings()));
  }

  @SuppressWarnings("ReferenceEquality") // A line points at the very row that it was made of.
  private boolean hasEachRowOnce(Sheet earlier) {
    return lines.size() == earlier.rows.size()
        && IntStream.range(0, lines.size())
            .allMatch(i -> lines.get(i).kept() && lines.get(i).before() == earlier.rows.get(i));
  }
}
