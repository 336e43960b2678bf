package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Conditions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Failure;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** R's operators. NA passes through all of them but {@code &}, {@code |} and {@code %in%}. */
final class Operators {
  private Operators() {}

  static Term compile(Syntax syntax, Translator translator) {
    String name = syntax.name();
    Syntax first = syntax.operand(0);
    if (syntax.arguments().size() == 1) {
      return switch (name) {
        case "(" -> translator.term(first);
        case "+" -> translator.number(first);
        case "-" -> Calculation.negative(translator.number(first));
        case "!" -> translator.logical(first).map(Type.BOOLEAN, truth -> !(boolean) truth);
        default -> throw syntax.refusal("a formula is not a value", "it goes inside across()");
      };
    }
    Syntax second = syntax.operand(1);
    return switch (name) {
      case "+", "-", "*", "/", "^", "%%", "%/%" ->
          Calculation.of(name, translator.term(first), translator.term(second));
      case "==", "!=", "<", "<=", ">", ">=" ->
          comparison(name, translator.term(first), translator.term(second));
      case "&", "|" ->
          Conditions.until(
              name.equals("|"), List.of(translator.logical(first), translator.logical(second)));
      case "&&", "||" -> {
        String fix = "write " + name.charAt(0);
        yield Conditions.until(
            name.equals("||"),
            List.of(single(first, name, fix, translator), single(second, name, fix, translator)));
      }
      case "if" ->
          ChoiceFunctions.choice(
              single(first, name, "write if_else(condition, yes, no)", translator),
              List.of(
                  translator.term(second),
                  translator.term(syntax.operand(2)),
                  Term.constant(new Failure("the condition of if is NA"))),
              true);
      case "%in%" -> membership(translator.term(first), translator.constants(second));
      case ":" ->
          throw syntax.refusal(
              "a range is not supported here", "it goes after %in% and in selections");
      case "~" -> throw syntax.refusal("a formula is not a value", "it goes inside case_when()");
      default -> throw syntax.refusal("the operator " + name + " is not supported", null);
    };
  }

  static Term comparison(String operator, Term left, Term right) {
    for (Term side : List.of(left, right)) {
      boolean mostlyNumbers = side.column() != null && side.column().stray() != null;
      if (mostlyNumbers && (left.type().isNumber() || right.type().isNumber())) {
        throw side.place()
            .refusal(
                Translator.describe(side) + ", so it would be compared as text",
                "convert it with as.numeric()");
      }
    }
    IntPredicate holds =
        switch (operator) {
          case "==" -> order -> order == 0;
          case "!=" -> order -> order != 0;
          case "<" -> order -> order < 0;
          case "<=" -> order -> order <= 0;
          case ">" -> order -> order > 0;
          default -> order -> order >= 0;
        };
    return Term.combining(
        Type.BOOLEAN,
        left,
        right,
        (a, b) -> {
          Object order = Coercion.compare(a, b);
          return order instanceof Integer known ? (Object) holds.test(known) : order;
        });
  }

  private static Term single(Syntax syntax, String operator, String fix, Translator translator) {
    Translator.Sized condition = translator.sized(() -> translator.logical(syntax));
    if (condition.perRow()) {
      throw syntax.refusal(operator + " takes one value, and this has one for each row", fix);
    }
    return condition.term();
  }

  /** Where either side is text, R matches both as text. */
  private static Term membership(Term term, List<@Nullable Object> values) {
    boolean asText = values.stream().anyMatch(String.class::isInstance);
    boolean hasMissing = values.contains(null);
    Set<Object> texts = new HashSet<>();
    Set<Object> others = new HashSet<>();
    for (Object value : values) {
      if (value != null) {
        texts.add(Coercion.pasted(value));
        others.add(matchable(value));
      }
    }
    return ChoiceFunctions.test(
        term,
        value ->
            value == null
                ? hasMissing
                : (asText || value instanceof String)
                    ? texts.contains(Coercion.pasted(value))
                    : others.contains(matchable(value)));
  }

  private static Object matchable(Object value) {
    if (!(value instanceof Number || value instanceof Boolean)) {
      return value;
    }
    Object number = Coercion.number(value);
    return number instanceof Double real && real == Math.rint(real) && Math.abs(real) < 0x1p63
        ? (Object) real.longValue()
        : number;
  }
}
