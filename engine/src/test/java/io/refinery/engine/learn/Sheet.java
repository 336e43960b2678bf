package io.refinery.engine.learn;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows of text whose last cell is what should be made of the others. */
record Sheet(List<String> columns, List<List<String>> rows) {
  /** Each line is its cells, parted by bars. */
  static Sheet of(String... lines) {
    List<List<String>> rows = Stream.of(lines).map(line -> List.of(line.split("\\|", -1))).toList();
    return new Sheet(List.of("a", "b", "c", "d").subList(0, rows.get(0).size() - 1), rows);
  }

  List<String> wanted() {
    return rows.stream().map(row -> row.get(columns.size())).toList();
  }

  LearnedSteps learn(Collection<Integer> given) {
    RowSchema rowSchema =
        new RowSchema(
            columns.stream().map(name -> new Column(name, Type.STRING)).toList(),
            RowSchema.Extent.COMPLETE);
    List<Row> inputs = new ArrayList<>();
    for (List<String> row : rows) {
      List<String> cells =
          row.subList(0, columns.size()).stream()
              .map(cell -> cell.isEmpty() ? null : cell)
              .toList();
      inputs.add(Row.of(rowSchema.shape(), cells, new Origin.Numbered(inputs.size() + 1L)));
    }
    Map<Integer, String> examples =
        given.stream().collect(Collectors.toMap(index -> index, wanted()::get));
    return new Learner(rowSchema, inputs, rowSchema.columns(), examples).steps("made", false);
  }

  /** Gives the first row, then each time the first that is wrong. Null if that is not enough. */
  LearnedSteps teach(int mostExamples) {
    List<Integer> given = new ArrayList<>(List.of(0));
    while (given.size() <= mostExamples) {
      List<String> values = Collections.nCopies(rows.size(), null);
      try {
        LearnedSteps lesson = learn(given);
        if (lesson.values().equals(wanted())) {
          return lesson;
        }
        values = lesson.values();
      } catch (NoStepsFit tooFew) {
        // One more example may be what it lacks.
      }
      int wrong = 0;
      while (given.contains(wrong) || wanted().get(wrong).equals(values.get(wrong))) {
        if (++wrong == rows.size()) {
          return null;
        }
      }
      given.add(wrong);
    }
    return null;
  }
}
