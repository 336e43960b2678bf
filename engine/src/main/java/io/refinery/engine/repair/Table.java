package io.refinery.engine.repair;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.StepText;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows as the repairs so far have left them. */
final class Table {
  /** Every pair of columns is compared, so only this many take part. */
  private static final int MOST_COMPARED = 60;

  private final RowSchema rowSchema;
  private final List<Row> rows;
  private final Map<String, TableColumn> columns;
  private final Set<String> repaired;

  Table(RowSchema rowSchema, List<Row> rows) {
    this(rowSchema, rows, new LinkedHashMap<>(), Set.of());
    cellsOf(rowSchema).forEach(column -> columns.put(column.name(), new TableColumn(column, rows)));
    columns.values().removeIf(column -> !column.isFlat());
  }

  private Table(
      RowSchema rowSchema, List<Row> rows, Map<String, TableColumn> columns, Set<String> repaired) {
    this.rowSchema = rowSchema;
    this.rows = rows;
    this.columns = columns;
    this.repaired = repaired;
  }

  /** The columns and the fields of objects, which have one value in each row, as items do not. */
  static List<Column> cellsOf(RowSchema rowSchema) {
    return rowSchema.paths().stream()
        .filter(
            column ->
                !column.name().contains(Contents.ITEM) || rowSchema.find(column.name()) != null)
        .toList();
  }

  List<TableColumn> columns() {
    return List.copyOf(columns.values());
  }

  /** The columns that are compared with each other. */
  List<TableColumn> compared() {
    return columns.values().stream()
        .filter(column -> column.distinct() > 1)
        .limit(MOST_COMPARED)
        .toList();
  }

  TableColumn column(String name) {
    return Objects.requireNonNull(columns.get(name), name);
  }

  boolean wasRepaired(TableColumn column) {
    return repaired.contains(column.name());
  }

  /** Whether the rows come from a format that has only text, and so no null of its own. */
  boolean isTextFile() {
    Fields first = rows.isEmpty() ? null : rows.get(0).fields();
    return first != null && first.isText();
  }

  static Plan plan(RowSchema rowSchema, List<Map<String, Object>> steps) {
    Flow flow = Flow.parse("{name: tidy, source: {file: in}, steps: " + StepText.of(steps) + "}");
    return Plan.compile(flow, rowSchema, Environment.bounded(Datasets.UNSEEN));
  }

  /** Every repair works row by row. */
  static List<RowAction> actions(Plan plan) {
    return plan.stages().stream().map(stage -> (RowAction) stage.action()).toList();
  }

  /** The table after the proposal's own steps, or null if they are refused or reject a row. */
  @Nullable Table after(Proposal proposal) {
    Plan plan;
    try {
      plan = plan(rowSchema, proposal.steps());
    } catch (Refusal refusal) {
      return null;
    }
    List<Row> changed = rows.stream().map(Row::copy).toList();
    for (RowAction action : actions(plan)) {
      if (!changed.stream().allMatch(row -> action.apply(row) == Outcome.KEEP)) {
        return null;
      }
    }
    Map<String, TableColumn> next = new LinkedHashMap<>(columns);
    Set<String> touched = new HashSet<>(repaired);
    for (String name : proposal.columns()) {
      next.put(name, new TableColumn(Objects.requireNonNull(plan.rowSchema().at(name)), changed));
      touched.add(name);
    }
    return new Table(plan.rowSchema(), changed, next, touched);
  }
}
