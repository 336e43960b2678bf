package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Failure;
import java.time.LocalDate;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/** R's arithmetic: integers stay integers except in / and ^, and all else is a double. */
final class Calculation {
  private static final Failure NO_SUCH_DATE = new Failure("the result is not a date");
  private static final double MOST_DAYS = 3e6;

  private Calculation() {}

  static Term negative(Term number) {
    return of("*", number, Term.constant(-1L));
  }

  static Term of(String operator, Term left, Term right) {
    boolean shifts = operator.equals("+") || operator.equals("-");
    if (operator.equals("+") && right.type() == Type.DATE && left.type() != Type.DATE) {
      return of(operator, right, left);
    } else if (shifts && left.type() == Type.DATE) {
      boolean between = operator.equals("-") && right.type() == Type.DATE;
      return Term.combining(
          between ? Type.DOUBLE : Type.DATE,
          left,
          between ? right : Translator.number(right),
          (a, b) -> dates(operator, a, b));
    }
    Term a = Translator.number(left);
    Term b = Translator.number(right);
    DoubleBinaryOperator reals = onReals(operator);
    if (operator.equals("^")) {
      return power(a, b);
    } else if (operator.equals("/") || a.type() == Type.DOUBLE || b.type() == Type.DOUBLE) {
      return Term.combining(
          Type.DOUBLE, a, b, (x, y) -> reals.applyAsDouble(Coercion.real(x), Coercion.real(y)));
    }
    BiFunction<Long, Long, @Nullable Object> wholes = onWholes(operator);
    return Term.combining(
        a.type().or(b.type()),
        a,
        b,
        (x, y) -> {
          if (!(x instanceof Long p && y instanceof Long q)) {
            return reals.applyAsDouble(Coercion.real(x), Coercion.real(y));
          }
          return wholes.apply(p, q);
        });
  }

  private static DoubleBinaryOperator onReals(String operator) {
    return switch (operator) {
      case "+" -> Double::sum;
      case "-" -> (x, y) -> x - y;
      case "*" -> (x, y) -> x * y + 0.0;
      case "%%" -> Calculation::remainder;
      case "%/%" -> Calculation::quotient;
      default -> (x, y) -> x / y;
    };
  }

  /** The engine's arithmetic, but R rounds a quotient down, and has NA for a division by zero. */
  private static BiFunction<Long, Long, @Nullable Object> onWholes(String operator) {
    return switch (operator) {
      case "+" -> Arithmetic.ADD::apply;
      case "-" -> Arithmetic.SUBTRACT::apply;
      case "*" -> Arithmetic.MULTIPLY::apply;
      case "%%" -> (x, y) -> y == 0 ? null : (Object) Math.floorMod(x, y);
      default ->
          (x, y) -> y == 0 ? null : y == -1 ? Arithmetic.negate(x) : (Object) Math.floorDiv(x, y);
    };
  }

  /** It has the sign of the divisor. */
  private static double remainder(double x, double y) {
    double rest = x % y;
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest + 0.0;
  }

  private static double quotient(double x, double y) {
    if (Double.isInfinite(y) && Double.isFinite(x)) {
      return x != 0 && (x < 0) != (y < 0) ? -1 : 0;
    }
    return Double.isFinite(x / y) ? Math.rint((x - remainder(x, y)) / y) + 0.0 : x / y;
  }

  /** Whatever the unknown value is, 1 ^ NA and NA ^ 0 are 1. */
  private static Term power(Term base, Term exponent) {
    return Term.derived(
        Type.DOUBLE,
        List.of(base, exponent),
        row -> {
          Object x = base.evaluate(row);
          Object y = exponent.evaluate(row);
          if (x instanceof Failure || y instanceof Failure) {
            return x instanceof Failure ? x : y;
          } else if ((x != null && Coercion.real(x) == 1) || (y != null && Coercion.real(y) == 0)) {
            return 1.0;
          }
          return x == null || y == null ? null : StrictMath.pow(Coercion.real(x), Coercion.real(y));
        });
  }

  private static @Nullable Object dates(String operator, Object left, Object right) {
    if (left instanceof LocalDate date && right instanceof LocalDate other) {
      return (double) (date.toEpochDay() - other.toEpochDay());
    } else if (left instanceof LocalDate date && right instanceof Number days) {
      return day((double) date.toEpochDay() + (operator.equals("-") ? -1 : 1) * days.doubleValue());
    }
    return NO_SUCH_DATE;
  }

  /** The date that is so many days after the start of 1970. */
  static @Nullable Object day(double days) {
    if (Double.isNaN(days)) {
      return null;
    }
    return Math.abs(days) < MOST_DAYS
        ? LocalDate.ofEpochDay((long) Math.floor(days))
        : NO_SUCH_DATE;
  }
}
