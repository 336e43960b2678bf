package io.refinery.service.editor;

import io.refinery.contracts.Limits;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Heading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A sample as it is after one step. Threads share it, so its rows must not be changed. */
public final class Sheet {
  private final @Nullable Sheet previous;
  private final List<Line> lines;
  private final List<Row> rows;
  private final Heading heading;
  private final Meanings meanings;
  private final boolean cut;
  private final Map<String, Integer> changes = new ConcurrentHashMap<>();
  private final Map<String, ColumnSummary> summaries = new ConcurrentHashMap<>();

  private Sheet(@Nullable Sheet previous, List<Line> lines, Plan plan, boolean cut) {
    this.previous = previous;
    this.lines = lines;
    this.cut = cut;
    rows = lines.stream().filter(Line::kept).map(Line::row).toList();
    heading = plan.heading().including(rows);
    meanings = plan.meanings();
  }

  /** The sample with what its source declares, such as types, applied. */
  static Sheet of(Sample sample, Plan declared) {
    List<Line> lines = new ArrayList<>(sample.lines());
    if (!declared.stages().isEmpty()) {
      List<Row> readable = lines.stream().filter(Line::kept).map(Line::row).toList();
      lines.removeIf(Line::kept);
      StepRun.of(declared, readable, sample.reader(), Long.MAX_VALUE).stream()
          .map(line -> new Line(line.row(), line.row(), line.kept(), line.reject()))
          .forEach(lines::add);
    }
    return new Sheet(null, lines, declared, false);
  }

  Sheet after(Plan step, Sample sample) {
    long most =
        Math.max(
            Limits.SAMPLE_ROWS + 1,
            Limits.PREVIEW_CELLS / Math.max(10, step.heading().columns().size()));
    List<Line> next = StepRun.of(step, rows, sample.reader(), most);
    return new Sheet(this, next, step, cut || next.size() == most);
  }

  /** The rows that are still there. */
  public List<Row> rows() {
    return rows;
  }

  public Heading heading() {
    return heading;
  }

  public Meanings meanings() {
    return meanings;
  }

  /** The rows, and among them those that this step took out. */
  List<Line> lines() {
    return lines;
  }

  /** Whether a step made more rows than a preview holds. */
  boolean isCut() {
    return cut;
  }

  Heading headingBefore() {
    return previous == null ? heading : previous.heading;
  }

  /** Roughly what it takes to hold, in cells. */
  int weight() {
    return Math.toIntExact(
        Math.min(Integer.MAX_VALUE, (lines.size() + 100L) * (heading.columns().size() + 20)));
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
        && column.equals(previous.heading.find(column.name()))
        && hasEachRowOnce(previous)
        && changes(column.name()) == 0) {
      return previous.summary(column);
    }
    return summaries.computeIfAbsent(
        column.name(), name -> ColumnSummary.of(column, rows, meanings));
  }

  @SuppressWarnings("ReferenceEquality") // A line points at the very row that it was made of.
  private boolean hasEachRowOnce(Sheet earlier) {
    return lines.size() == earlier.rows.size()
        && IntStream.range(0, lines.size())
            .allMatch(i -> lines.get(i).kept() && lines.get(i).before() == earlier.rows.get(i));
  }
}
