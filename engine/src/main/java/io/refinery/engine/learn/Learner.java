package io.refinery.engine.learn;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.ExpressionEditor;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the simplest steps that make a column from others, given what some of its cells should be.
 */
public final class Learner {
  private static final int FIRST_EXAMPLES = 4;
  private static final int MOST_SEARCHED_EXAMPLES = 24;
  private static final int OTHER_ROWS = 24;
  private static final int MOST_COLUMNS = 12;
  private static final int MOST_TRIED = 8;
  private static final int MOST_DOUBTS = 10;

  /** A program that costs this much more than the best is no serious rival. */
  private static final double RIVALS_WITHIN = 0.7;

  private final RowSchema rowSchema;
  private final List<Row> rows;
  private final List<Column> from;
  private final List<InputRow> inputs;
  private final Map<Integer, Example> examples = new TreeMap<>();

  /**
   * @param from the columns that the result may be made from
   * @param wanted the text that rows should give, by their index
   */
  public Learner(
      RowSchema rowSchema, List<Row> rows, List<Column> from, Map<Integer, String> wanted) {
    this.rowSchema = rowSchema;
    this.rows = rows;
    this.from = from;
    List<Slot> slots = from.stream().map(column -> new Slot(column.name())).toList();
    inputs = rows.stream().map(row -> new InputRow(row, slots)).toList();
    Map<List<@Nullable String>, Integer> firstAlike = new HashMap<>();
    new TreeMap<>(wanted)
        .forEach(
            (index, text) -> {
              Integer twin = firstAlike.putIfAbsent(inputs.get(index).texts(), index);
              if (text.length() > Limits.EXAMPLE_LENGTH) {
                throw new NoStepsFit(
                    "the example in row "
                        + (index + 1)
                        + " is longer than "
                        + Limits.EXAMPLE_LENGTH
                        + " characters");
              } else if (twin != null && !text.equals(wanted.get(twin))) {
                throw new NoStepsFit(
                    "rows "
                        + (twin + 1)
                        + " and "
                        + (index + 1)
                        + " hold the same, but their examples differ");
              } else if (twin == null && !text.isEmpty()) {
                examples.put(index, new Example(inputs.get(index), text));
              }
            });
    if (examples.isEmpty()) {
      throw new NoStepsFit("there is no example; fill in what a few cells should be");
    }
  }

  /**
   * Steps that write this column, new or old. Throws {@link NoStepsFit}.
   *
   * @param asNumber whether the examples are numbers, and not text that looks like them
   */
  public LearnedSteps steps(String column, boolean asNumber) {
    List<Program> programs = programs();
    for (Program program : programs.subList(0, Math.min(programs.size(), MOST_TRIED))) {
      for (List<String> expressions : spellings(program, column)) {
        List<Map<String, Object>> steps =
            formulas(expressions, column, asNumber && !program.isNumber());
        StepTrial trial = passing(steps, column);
        if (trial != null) {
          List<@Nullable String> values = new ArrayList<>();
          rows.forEach(row -> values.add(trial.resultOf(row)));
          double bound = program.cost() + RIVALS_WITHIN;
          return lesson(
              steps, values, programs.stream().filter(other -> other.cost() <= bound).toList());
        }
      }
    }
    throw new NoStepsFit(
        "no steps were found that give every example; check the examples for a slip, and that the other columns hold what they need");
  }

  /** Searches with a few examples, and again with each that the result gets wrong. */
  List<Program> programs() {
    List<Example> all = List.copyOf(examples.values());
    Set<List<@Nullable String>> answered =
        all.stream().map(each -> each.row().texts()).collect(Collectors.toSet());
    List<InputRow> others =
        RowChoice.varied(
            inputs.stream().filter(row -> !answered.contains(row.texts())).toList(), OTHER_ROWS);
    List<Example> searched = new ArrayList<>(all.subList(0, Math.min(all.size(), FIRST_EXAMPLES)));
    List<Piece<String>> columns = new ArrayList<>();
    for (int index = 0; index < from.size(); index++) {
      int own = index;
      columns.add(
          new Piece<>(
              index,
              1 + index * 0.001,
              () -> ExpressionEditor.written(from.get(own).name()),
              row -> row.text(own)));
    }
    columns =
        RowChoice.related(
            columns, all.subList(0, Math.min(all.size(), MOST_SEARCHED_EXAMPLES)), MOST_COLUMNS);
    int cached = 0;
    while (searched.size() <= MOST_SEARCHED_EXAMPLES) {
      for (InputRow row :
          Stream.concat(others.stream(), searched.stream().map(Example::row)).toList()) {
        row.cacheIndex = row.cacheIndex == InputRow.UNCACHED ? cached++ : row.cacheIndex;
      }
      List<Program> programs = BranchSearch.find(columns, List.copyOf(searched), others, inputs);
      List<Program> fitting =
          programs.stream()
              .filter(program -> all.stream().allMatch(each -> gives(program, each)))
              .toList();
      Optional<Example> missed =
          all.stream()
              .filter(
                  each ->
                      !searched.contains(each)
                          && (programs.isEmpty() || !gives(programs.get(0), each)))
              .findFirst();
      // More examples can support a rule that a few could not, but not without end.
      if (!fitting.isEmpty()
          || missed.isEmpty()
          || (programs.isEmpty() && searched.size() >= 2 * FIRST_EXAMPLES)) {
        return onAllRows(fitting);
      }
      searched.add(missed.get());
    }
    return List.of();
  }

  /** The search saw few rows. Among all, a program costs more for each that it finds nothing in. */
  private List<Program> onAllRows(List<Program> programs) {
    return programs.stream()
        .limit(2L * MOST_TRIED)
        .map(
            program -> {
              long failures = inputs.stream().filter(row -> program.of(row) == null).count();
              return new Program(
                  program.rules(),
                  program.cost() + (failures == 0 ? 0 : 0.3 + 2.0 * failures / inputs.size()));
            })
        .sorted(Comparator.comparingDouble(Program::cost))
        .toList();
  }

  private static boolean gives(Program program, Example example) {
    return example.output().equals(program.of(example.row()));
  }

  /** The most readable first. The last is safe whatever types the columns have. */
  private List<List<String>> spellings(Program program, String column) {
    IntPredicate isText = index -> from.get(index).type() == Type.STRING;
    boolean isRead = from.stream().anyMatch(each -> each.name().equalsIgnoreCase(column));
    return List.of(
        isRead
            ? List.of(program.expression(isText))
            : program.expressions(isText, ExpressionEditor.written(column)),
        List.of(program.expression(index -> false)));
  }

  private static List<Map<String, Object>> formulas(
      List<String> expressions, String column, boolean toNumber) {
    List<Map<String, Object>> steps = new ArrayList<>();
    for (String expression : expressions) {
      Map<String, Object> step = new LinkedHashMap<>();
      step.put("op", "formula");
      step.put("column", column);
      step.put("expression", expression);
      steps.add(step);
    }
    if (toNumber) {
      steps.get(steps.size() - 1).put("type", "decimal");
    }
    return steps;
  }

  private @Nullable StepTrial passing(List<Map<String, Object>> steps, String column) {
    try {
      StepTrial trial = new StepTrial(steps, rowSchema, column);
      return examples.entrySet().stream()
              .allMatch(
                  each -> each.getValue().output().equals(trial.resultOf(rows.get(each.getKey()))))
          ? trial
          : null;
    } catch (Refusal unsuited) {
      return null;
    }
  }

  private LearnedSteps lesson(
      List<Map<String, Object>> steps, List<@Nullable String> values, List<Program> rivals) {
    Map<InputRow, LearnedSteps.Doubt> doubts = new LinkedHashMap<>();
    for (int index = 0; index < inputs.size(); index++) {
      InputRow row = inputs.get(index);
      String value = values.get(index);
      List<String> others =
          rivals.stream()
              .flatMap(rival -> Stream.ofNullable(rival.of(row)))
              .filter(other -> !other.equals(value) && !other.isEmpty())
              .distinct()
              .toList();
      if (!row.isEmpty() && (value == null || !others.isEmpty())) {
        doubts.put(row, new LearnedSteps.Doubt(index, value, others));
      }
    }
    List<LearnedSteps.Doubt> telling =
        RowChoice.varied(List.copyOf(doubts.keySet()), MOST_DOUBTS).stream()
            .map(row -> Objects.requireNonNull(doubts.get(row)))
            .toList();
    return new LearnedSteps(steps, values, telling, doubts.size());
  }
}
