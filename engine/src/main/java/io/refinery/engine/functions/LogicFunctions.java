package io.refinery.engine.functions;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Branches;
import io.refinery.engine.expression.Comparison;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Functions(Functions.Kind.LOGIC)
final class LogicFunctions {
  private LogicFunctions() {}

  @Does(
      name = "if",
      help =
          "One value where the condition is true, and the other, or null, where it is false or null. Only the one that is chosen is worked out.",
      examples = {"if(2 > 1, 'yes', 'no') → \"yes\"", "if(null, 1 / 0, 2) → 2"})
  static Term choose(Term condition, Term then, @Nullable Term otherwise) {
    return Branches.byCondition(
        List.of(condition, then, otherwise == null ? Term.constant(null) : otherwise));
  }

  @Does(help = "The first value that is not null.", examples = "coalesce(null, 'b', 'c') → \"b\"")
  static Term coalesce(Term... values) {
    List<Term> each = List.of(values);
    return Branches.oneOf(
        each,
        each,
        row -> {
          Object value = null;
          for (int i = 0; value == null && i < values.length; i++) {
            value = values[i].evaluate(row);
          }
          return value;
        });
  }

  @Does(
      help = "Null where the value equals the marker, and otherwise the value.",
      examples = {"null_if(-999, -999) → null", "null_if('a', '') → \"a\""})
  static Term nullIf(Term value, Term marker) {
    Comparison comparison = Comparison.equality(value, marker);
    return Term.derived(
        value.type(),
        List.of(value, marker),
        row -> {
          Object given = value.evaluate(row);
          Object order = comparison.compare(given, marker.evaluate(row));
          return order instanceof Failure ? order : Comparison.isEqual(order) ? null : given;
        });
  }

  @Does(
      name = "try",
      help = "The value or, where working it out is an error, the fallback or null.",
      examples = {"try(1 / 0) → null", "try(1 / 0, -1) → -1"})
  static Term attempt(Term value, @Nullable Term fallback) {
    Term otherwise = fallback == null ? Term.constant(null) : fallback;
    List<Term> both = List.of(value, otherwise);
    return Branches.oneOf(
        both,
        both,
        row -> {
          Object result = value.evaluate(row);
          return result instanceof Failure ? otherwise.evaluate(row) : result;
        });
  }

  @Does(
      help = "The greatest of the values that are not null.",
      examples = "greatest(1, null, 2.5) → 2.5")
  static Term greatest(Term... values) {
    return extreme(1, List.of(values));
  }

  @Does(help = "The least of the values that are not null.", examples = "least('b', 'a') → \"a\"")
  static Term least(Term... values) {
    return extreme(-1, List.of(values));
  }

  private static Term extreme(int direction, List<Term> values) {
    Term typed =
        values.stream().filter(value -> value.type() != Type.ANY).findFirst().orElse(values.get(0));
    values.forEach(value -> Comparison.ordering(value, typed));
    Term any = Term.of(Type.ANY, row -> null);
    Comparison comparison = Comparison.ordering(any, any);
    return Branches.oneOf(
        values,
        values,
        row -> {
          Object best = null;
          for (Term each : values) {
            Object value = each.evaluate(row);
            Object order = comparison.compare(value, best);
            if (order instanceof Failure) {
              return order;
            } else if (best == null
                || (order instanceof Integer sign && Integer.signum(sign) == direction)) {
              best = value;
            }
          }
          return best;
        });
  }
}
