package io.refinery.service.editor;

import io.refinery.engine.learn.LearnedSteps;
import io.refinery.engine.learn.Learner;
import io.refinery.engine.learn.NoStepsFit;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.service.catalog.DeclinedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** What the studio shows while someone makes a column by example. */
@Schema(description = "Steps that give some examples, and what they make of the sample's rows.")
public record ByExample(
    @Schema(description = "Empty while there is no example, or if none fit.")
        List<Map<String, Object>> steps,
    @Schema(description = "Why none fit.", nullable = true) @Nullable String problem,
    @Schema(description = "The first rows, those with an example, and those in doubt.")
        List<ExampleRow> rows,
    @Schema(description = "How many rows of the sample are in doubt.") int doubted) {
  private static final int FIRST_ROWS = 30;

  @Schema(description = "A row of the sample, by its index.")
  public record ExampleRow(
      int row,
      @Schema(description = "Its cells in the chosen columns, empty where missing.")
          List<String> cells,
      @Schema(description = "What the steps make of it.", nullable = true) @Nullable String value,
      boolean doubted,
      @Schema(description = "What other steps that fit would make.") List<String> others) {}

  public static ByExample of(
      Sheet sheet, List<String> from, String column, Map<Integer, String> examples) {
    List<Column> columns = new ArrayList<>();
    for (String name : from) {
      Column found = sheet.rowSchema().find(name);
      if (found == null) {
        throw DeclinedException.unknown("column", name, sheet.rowSchema().names());
      }
      columns.add(found);
    }
    List<Row> rows = sheet.rows();
    if (examples.keySet().stream().anyMatch(row -> row < 0 || row >= rows.size())) {
      throw DeclinedException.refused(
          "editor", "an example is for a row that the sample does not have");
    }
    LearnedSteps lesson =
        new LearnedSteps(List.of(), Collections.nCopies(rows.size(), null), List.of(), 0);
    String problem = null;
    try {
      lesson =
          examples.isEmpty()
              ? lesson
              : new Learner(sheet.rowSchema(), rows, columns, examples).steps(column, false);
    } catch (NoStepsFit none) {
      problem = none.getMessage();
    }
    Map<Integer, List<String>> doubts = new HashMap<>();
    lesson.doubts().forEach(doubt -> doubts.put(doubt.row(), doubt.others()));
    Set<Integer> shown = new TreeSet<>(examples.keySet());
    shown.addAll(doubts.keySet());
    IntStream.range(0, Math.min(FIRST_ROWS, rows.size())).forEach(shown::add);
    List<ExampleRow> listed = new ArrayList<>();
    for (int row : shown) {
      List<String> cells =
          from.stream()
              .map(name -> Objects.requireNonNullElse(new Slot(name).text(rows.get(row)), ""))
              .toList();
      listed.add(
          new ExampleRow(
              row,
              cells,
              lesson.values().get(row),
              doubts.containsKey(row),
              doubts.getOrDefault(row, List.of())));
    }
    return new ByExample(lesson.steps(), problem, listed, lesson.doubted());
  }
}
