package io.refinery.engine.learn;

import static io.refinery.engine.expression.ExpressionEditor.quoted;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Steps that make one correction of a record, and the same one in other records. */
public final class CorrectionSteps {
  private static final int MOST_RULES = 6;
  private static final int MOST_TOKENS = 40;

  /** Past this, a rule is pieced together from chance matches. */
  private static final double MOST_COST = 16;

  private final Row broken;
  private final List<Row> others;

  /**
   * @param others records that are broken too, which show how a correction is meant
   */
  public CorrectionSteps(Row broken, List<Row> others) {
    this.broken = broken;
    this.others = others;
  }

  /** The columns in which the corrected record differs. Absent is the same as null. */
  public List<String> changedIn(Map<String, @Nullable Object> corrected) {
    Set<String> names = new LinkedHashSet<>(corrected.keySet());
    names.addAll(broken.shape().names());
    names.removeIf(
        name ->
            Objects.equals(
                Json.parse(Json.write(new Slot(name).get(broken))),
                Json.parse(Json.write(corrected.get(name)))));
    return List.copyOf(names);
  }

  /** Puts the new value wherever the column has just the old one. */
  public Map<String, Object> exact(String column, @Nullable Object value) {
    Slot slot = new Slot(column);
    Object old = slot.get(broken);
    String when =
        old == null
            ? "$col is null"
            : old instanceof List || old instanceof Map
                ? "to_json($col) == " + quoted(Json.write(old))
                : "to_string($col) == " + quoted(String.valueOf(slot.text(broken)));
    String written =
        value instanceof String text
            ? quoted(text)
            : value instanceof List || value instanceof Map
                ? "parse_json(" + quoted(Json.write(value)) + ")"
                : Json.write(value);
    return step(column, when, written);
  }

  /**
   * Rules that make the new value of the old, for values that are built like it; the likeliest
   * first.
   */
  public List<Map<String, Object>> general(String column, @Nullable Object value) {
    if (value == null
        || value instanceof List
        || value instanceof Map
        || Values.text(value).isEmpty()) {
      return List.of();
    }
    Slot slot = new Slot(column);
    String old = slot.text(broken);
    List<Map<String, Object>> steps = new ArrayList<>();
    if (old == null) {
      List<String> from =
          broken.shape().names().stream().filter(name -> !name.equals(column)).toList();
      rules(from, row -> slot.get(row) == null, value)
          .forEach(rule -> steps.add(step(column, "$col is null", rule)));
    } else if (!old.isEmpty() && Tokens.of(old).size() <= MOST_TOKENS) {
      for (String pattern :
          new LinkedHashSet<>(List.of(Tokens.pattern(old, false), Tokens.pattern(old, true)))) {
        Search alike = new Search(pattern);
        for (String rule :
            rules(List.of(column), row -> alike.isIn(String.valueOf(slot.text(row))), value)) {
          steps.add(step(column, Piece.written("matches", "$col", pattern), rule));
        }
      }
    }
    steps.removeIf(
        step ->
            !Values.text(value)
                .equals(new StepTrial(List.of(step), RowSchema.UNKNOWN, column).resultOf(broken)));
    return steps;
  }

  private List<String> rules(List<String> from, Predicate<Row> isAlike, Object value) {
    List<Row> rows = Stream.concat(Stream.of(broken), others.stream().filter(isAlike)).toList();
    List<Column> columns = from.stream().map(name -> new Column(name, Type.ANY)).toList();
    String cast =
        value instanceof Long
            ? "to_integer"
            : value instanceof Number
                ? "to_decimal"
                : value instanceof Boolean ? "to_boolean" : null;
    try {
      return new Learner(RowSchema.UNKNOWN, rows, columns, Map.of(0, Values.text(value)))
          .programs().stream()
              .filter(
                  program ->
                      program.cost() <= MOST_COST
                          && inventsNothing(program.rules().get(0).result()))
              .limit(MOST_RULES)
              .map(
                  program -> {
                    String expression = program.expression(index -> false);
                    return cast == null
                        ? (program.isNumber() ? Piece.written("to_string", expression) : expression)
                        : program.isNumber() ? expression : Piece.written(cast, expression);
                  })
              .toList();
    } catch (NoStepsFit tooLong) {
      return List.of();
    }
  }

  /**
   * One example cannot tell a rule from a value that was typed anew. So a rule may rearrange what
   * is there, or add to all of it, but not swap a part of it for something else.
   */
  private static boolean inventsNothing(Concatenation result) {
    boolean adds = false;
    boolean keepsAll = false;
    for (Part part : result.parts()) {
      if (part instanceof Part.Fixed fixed) {
        adds |= !Tokens.skeleton(fixed.text()).matches("[0tz]*");
      } else if (part instanceof Part.Derived derived) {
        if (derived.piece().isFarFetched()
            || (result.parts().size() > 1 && isCalculated(derived))) {
          return false;
        }
        keepsAll |= derived.kind() == Part.Kind.COLUMN;
      }
    }
    return !adds || keepsAll;
  }

  /** Among several numbers, some sum or rounding of them gives any other by chance. */
  private static boolean isCalculated(Part.Derived part) {
    return part.subject() != null
        && part.datePattern() == null
        && part.piece()
            .expression()
            .replaceAll("'[^']*'|`[^`]*`", "")
            .matches(".*( [-+*/%] |round\\(|floor\\(|ceil\\(|greatest\\(|least\\().*");
  }

  private static Map<String, Object> step(String column, String when, String expression) {
    Map<String, Object> step = new LinkedHashMap<>();
    step.put("op", "replace_if");
    step.put("column", column);
    step.put("when", when);
    step.put("expression", expression);
    return step;
  }
}
