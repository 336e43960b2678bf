package io.refinery.service.editor;

import io.refinery.contracts.Limits;
import io.refinery.engine.inference.ContentsSurvey;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.plan.Outline;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.service.editor.SheetReport.StepCounts;
import java.util.ArrayList;
import java.util.IdentityHashMap;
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
  private final RowSchema rowSchema;
  private final Plan plan;
  private final StepCounts counts;
  private final List<Long> rowsByRoute;
  private final Map<Integer, Sheet> routes = new ConcurrentHashMap<>();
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
      @Nullable Sheet previous,
      List<Line> lines,
      Plan plan,
      StepCounts counts,
      List<Long> rowsByRoute,
      Extent extent) {
    this.rowsByRoute = rowsByRoute;
    this.previous = previous;
    this.lines = lines;
    this.plan = plan;
    this.counts = counts;
    this.extent = extent;
    rows = lines.stream().filter(Line::kept).map(Line::row).toList();
    rowSchema = ContentsSurvey.sampled(plan.rowSchema().including(rows), rows);
  }

  /** The sample with what its source declares, such as types, applied. */
  static Sheet of(Sample sample, Plan declared) {
    List<Line> lines = new ArrayList<>(sample.lines());
    if (!declared.stages().isEmpty()) {
      List<Row> readable = lines.stream().filter(Line::kept).map(Line::row).toList();
      lines.removeIf(Line::kept);
      StepRun.of(declared, List.of(readable), readable, Long.MAX_VALUE)
          .forEach(line -> lines.add(line.asRead()));
    }
    Extent extent = new Extent(sample.whole(), sample.whole(), false);
    return new Sheet(null, lines, declared, StepCounts.of(lines), List.of(), extent);
  }

  /** The first lines that a step made of all rows, with the counts of them all. */
  static Sheet ofAllRows(
      List<Sheet> inputs,
      Outline.Part step,
      List<Line> lines,
      StepCounts counts,
      List<Long> rowsByRoute) {
    boolean complete = StepCounts.of(lines).rows() == counts.rows();
    return new Sheet(
        ownInput(inputs, step),
        lines,
        step.plan(),
        counts,
        rowsByRoute,
        new Extent(true, complete, false));
  }

  /** What a step makes of the sheets of its inputs. */
  static Sheet after(List<Sheet> inputs, Outline.Part step) {
    Plan plan = step.plan();
    long most =
        Math.max(
            (Limits.SAMPLE_ROWS + 1L) * inputs.size(),
            Limits.PREVIEW_CELLS / Math.max(10, plan.rowSchema().columns().size()));
    Sheet own = ownInput(inputs, step);
    List<Line> next =
        StepRun.of(
            plan,
            inputs.stream().map(Sheet::rows).toList(),
            own == null ? List.of() : own.rows,
            most);
    return of(inputs, step, next, next.size() == most);
  }

  /** The lines that a step has made of the sheets of its inputs. */
  static Sheet of(List<Sheet> inputs, Outline.Part step, List<Line> next, boolean cut) {
    boolean complete = !cut && inputs.stream().allMatch(Sheet::isComplete);
    List<Long> rowsByRoute =
        IntStream.range(0, step.node().routes().size())
            .mapToObj(
                route -> next.stream().filter(line -> line.kept() && line.route() == route).count())
            .toList();
    return new Sheet(
        ownInput(inputs, step),
        next,
        step.plan(),
        StepCounts.of(next),
        rowsByRoute,
        new Extent(complete, complete, cut || inputs.stream().anyMatch(Sheet::isCut)));
  }

  /** The rows that a step works on, without those that it only matches them with. */
  private static @Nullable Sheet ownInput(List<Sheet> inputs, Outline.Part step) {
    int own = (int) step.inputs().stream().filter(edge -> edge.input() == 0).count();
    return own == 0 ? null : merged(inputs.subList(0, own));
  }

  /** The rows of several sheets, one after the other. */
  static Sheet merged(List<Sheet> sheets) {
    if (sheets.size() == 1) {
      return sheets.get(0);
    }
    List<Line> lines =
        sheets.stream()
            .flatMap(sheet -> sheet.lines.stream())
            .filter(Line::kept)
            .map(Line::asRead)
            .toList();
    boolean complete = sheets.stream().allMatch(Sheet::isComplete);
    StepCounts counts =
        new StepCounts(sheets.stream().mapToLong(sheet -> sheet.counts.rows()).sum(), 0, 0);
    return new Sheet(
        null,
        lines,
        sheets.get(0).plan,
        counts,
        List.of(),
        new Extent(complete, complete, sheets.stream().anyMatch(Sheet::isCut)));
  }

  /** The rows that take one of this step's routes. */
  Sheet ofRoute(int route) {
    return routes.computeIfAbsent(
        route,
        place ->
            new Sheet(
                previous,
                lines.stream().filter(line -> line.kept() && line.route() == route).toList(),
                plan,
                new StepCounts(rowsOfRoute(route), 0, 0),
                List.of(),
                extent));
  }

  long rowsOfRoute(int route) {
    return route < rowsByRoute.size() ? rowsByRoute.get(route) : 0;
  }

  /** How many rows came to the step. */
  long received() {
    return previous == null
        ? counts.rows() + counts.filtered() + counts.rejected()
        : previous.counts.rows();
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
    return new Sheet(earlier.previous, merged, plan, counts, rowsByRoute, extent);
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

  RowSchema rowSchemaBefore() {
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
        && column.equals(previous.rowSchema.at(column.name()))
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
