package io.refinery.engine.repair;

import io.refinery.contracts.Limits;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.StepText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the repairs that rows themselves support. Each is tried with the steps that it proposes, so
 * its figures are what those steps do, and the search goes on in the rows that the sure ones leave.
 */
public final class Tidy {
  private static final int MOST_ROWS = 100_000;
  private static final int MOST_CELLS = 1_000_000;
  private static final int EXAMPLES = 5;

  /** The repairs must leave room in a flow for the user's own steps. */
  private static final int MOST_BYTES = Limits.FLOW_BYTES / 2;

  private final List<Repair> repairs = new ArrayList<>();
  private final Map<String, List<Integer>> sureByColumn = new HashMap<>();
  private Table table;
  private int bytes;

  private Tidy(Table table) {
    this.table = table;
  }

  /** The repairs, in the order in which their steps must run. The rows are left as they are. */
  public static List<Repair> propose(RowSchema rowSchema, List<Row> rows, Meanings meanings) {
    Tidy tidy = new Tidy(new Table(rowSchema, rows));
    tidy.eachColumn(TextRepairs::accents);
    tidy.eachColumn(TextRepairs::padding);
    tidy.make(Placeholders.in(tidy.table));
    tidy.make(WrongColumns.in(tidy.table));

    tidy.eachColumn(DateRepairs::formats);
    tidy.eachColumn(NumberRepairs::decimalCommas);
    tidy.eachColumn(NumberRepairs::misspeltUnits);
    tidy.eachColumn(NumberRepairs::units);
    tidy.eachColumn(TextRepairs::caseAndSpacing);
    tidy.make(Misspellings.in(tidy.table, meanings));
    tidy.make(DecidedValues.in(tidy.table));
    tidy.eachColumn(column -> NumberRepairs.type(column, tidy.table.wasRepaired(column)));
    return List.copyOf(tidy.repairs);
  }

  /** How many rows with these columns are evidence enough, and are searched in seconds. */
  public static int sampleSize(RowSchema rowSchema) {
    return Math.min(MOST_ROWS, MOST_CELLS / Math.max(1, Table.cellsOf(rowSchema).size()));
  }

  private void eachColumn(Function<TableColumn, @Nullable Proposal> finder) {
    for (TableColumn column : table.columns()) {
      Proposal proposal = finder.apply(column);
      if (proposal != null) {
        make(proposal);
      }
    }
  }

  private void make(List<Proposal> proposals) {
    proposals.forEach(this::make);
  }

  private void make(Proposal proposal) {
    List<Map<String, Object>> steps = noted(proposal);
    int size = StepText.of(steps).getBytes(StandardCharsets.UTF_8).length;
    Table next = bytes + size > MOST_BYTES ? null : table.after(proposal);
    if (next == null) {
      return;
    }
    List<Repair.CellChange> changes = new ArrayList<>();
    proposal
        .columns()
        .forEach(name -> changes.addAll(changes(table.column(name), next.column(name))));
    if (changes.isEmpty() && !proposal.converts()) {
      return;
    }
    changes.sort(Comparator.comparingInt(Repair.CellChange::cells).reversed());
    String column = proposal.columns().get(0);
    repairs.add(
        new Repair(
            column,
            proposal.title(),
            proposal.evidence(),
            proposal.sure(),
            changes.stream().mapToInt(Repair.CellChange::cells).sum(),
            changes.stream().limit(EXAMPLES).toList(),
            steps,
            proposal.converts()
                ? List.copyOf(sureByColumn.getOrDefault(column, List.of()))
                : List.of()));
    bytes += size;
    if (proposal.sure()) {
      table = next;
      for (String name : proposal.columns()) {
        sureByColumn.computeIfAbsent(name, first -> new ArrayList<>()).add(repairs.size() - 1);
      }
    }
  }

  private static List<Map<String, Object>> noted(Proposal proposal) {
    List<Map<String, Object>> steps = new ArrayList<>();
    for (Map<String, Object> step : proposal.steps()) {
      Map<String, Object> noted = new LinkedHashMap<>(step);
      noted.put(
          "note",
          steps.isEmpty()
              ? proposal.title() + ". " + proposal.evidence()
              : "This belongs to the step above.");
      steps.add(noted);
    }
    return steps;
  }

  private static List<Repair.CellChange> changes(TableColumn before, TableColumn after) {
    record Pair(@Nullable String before, @Nullable String after) {}
    Map<Pair, Integer> counts = new LinkedHashMap<>();
    for (int row = 0; row < before.rows(); row++) {
      if (!Objects.equals(before.writtenAt(row), after.writtenAt(row))) {
        counts.merge(new Pair(before.writtenAt(row), after.writtenAt(row)), 1, Integer::sum);
      }
    }
    return counts.entrySet().stream()
        .map(
            each ->
                new Repair.CellChange(
                    before.name(), each.getKey().before, each.getKey().after, each.getValue()))
        .toList();
  }
}
