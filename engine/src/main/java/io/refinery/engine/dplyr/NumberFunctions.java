package io.refinery.engine.dplyr;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Failure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** R's functions of numbers. They give the engine's digits, but NaN or Inf where that fails. */
final class NumberFunctions {
  private static final int DIGITS = 15;
  private static final int LARGEST_POWER = 308;

  /** Gives a value, null or a failure. It is called only where every argument has a value. */
  @FunctionalInterface
  interface OfValues {
    @Nullable Object apply(Object[] values);
  }

  private NumberFunctions() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "round(x, digits = 0)",
            "The nearest number with so many decimals. A half goes to the even digit.",
            call -> ofTwo(call.number("x"), call.number("digits"), NumberFunctions::round)),
        new Builtin(
            "signif(x, digits = 6)",
            "The nearest number with so many significant digits.",
            call -> ofTwo(call.number("x"), call.number("digits"), NumberFunctions::signif)),
        new Builtin("abs(x)", "The number without its sign.", NumberFunctions::abs),
        new Builtin(
            "log(x, base = NULL)",
            "The logarithm, by default the natural one.",
            call ->
                call.has("base")
                    ? ofTwo(call.number("x"), call.number("base"), NumberFunctions::log)
                    : ofOne(call, StrictMath::log)),
        new Builtin(
            "near(x, y, tol = 1.4901161193847656e-08)",
            "Whether two numbers are equal but for rounding errors.",
            call ->
                Operators.comparison(
                    "<",
                    ofTwo(call.number("x"), call.number("y"), (x, y) -> Math.abs(x - y)),
                    call.number("tol"))),
        new Builtin(
            "desc(x)", "Reverses an order.", call -> Calculation.negative(call.number("x"))),
        real("floor", "The nearest whole number that is not greater.", Math::floor),
        real("ceiling", "The nearest whole number that is not less.", Math::ceil),
        real(
            "trunc", "The number without its fraction.", x -> x < 0 ? Math.ceil(x) : Math.floor(x)),
        real("sign", "-1, 0 or 1.", Math::signum),
        real("sqrt", "The square root.", Math::sqrt),
        real("exp", "e to the power of x.", StrictMath::exp),
        real("log2", "The logarithm to base 2.", x -> log(x, 2)),
        real("log10", "The logarithm to base 10.", StrictMath::log10),
        real("log1p", "The natural logarithm of 1 + x.", StrictMath::log1p),
        real("sin", "The sine of an angle in radians.", StrictMath::sin),
        real("cos", "The cosine of an angle in radians.", StrictMath::cos),
        real("tan", "The tangent of an angle in radians.", StrictMath::tan));
  }

  /** A term that is NA wherever one of these is. */
  static Term ofAll(Type type, List<Term> terms, OfValues function) {
    return Term.derived(
        type,
        terms,
        row -> {
          Object[] values = new Object[terms.size()];
          for (int i = 0; i < values.length; i++) {
            Object value = terms.get(i).evaluate(row);
            if (value == null || value instanceof Failure) {
              return value;
            }
            values[i] = value;
          }
          return function.apply(values);
        });
  }

  private static Builtin real(String name, String help, DoubleUnaryOperator function) {
    return new Builtin(name + "(x)", help, call -> ofOne(call, function));
  }

  // Adding zero turns -0.0 into the 0 that R prints.
  private static Term ofOne(Call call, DoubleUnaryOperator function) {
    return call.number("x").map(Type.DOUBLE, x -> function.applyAsDouble(Coercion.real(x)) + 0.0);
  }

  private static Term ofTwo(Term first, Term second, DoubleBinaryOperator function) {
    return Term.combining(
        Type.DOUBLE,
        first,
        second,
        (x, y) -> function.applyAsDouble(Coercion.real(x), Coercion.real(y)) + 0.0);
  }

  private static Term abs(Call call) {
    Term x = call.number("x");
    return x.map(
        x.type(),
        value ->
            value instanceof Long whole
                ? whole < 0 ? Arithmetic.negate(whole) : whole
                : (Object) Math.abs(Coercion.real(value)));
  }

  private static double log(double x, double base) {
    if (base == 2 && x == Math.scalb(1.0, Math.getExponent(x))) {
      return Double.isFinite(x) ? Math.getExponent(x) : x;
    }
    return base == 10 ? StrictMath.log10(x) : StrictMath.log(x) / StrictMath.log(base);
  }

  /** As R since 4.0: of the two doubles that x could be rounded to, the one nearer to it. */
  private static double round(double x, double digits) {
    double places = Math.floor(digits + 0.5);
    if (places == 0 || places < -LARGEST_POWER) {
      return places == 0 ? Math.rint(x) : 0;
    } else if (!Double.isFinite(x)
        || places > LARGEST_POWER
        || places + (Math.getExponent(x) + 0.5) * Math.log10(2) > DIGITS) {
      return x;
    }
    double size = Math.abs(x);
    double scale = Math.pow(10, places);
    double units = Math.floor(size * scale);
    double below = units / scale;
    double above = Math.ceil(size * scale) / scale;
    double lead = (above - size) - (size - below);
    return Math.copySign(lead < 0 || (lead == 0 && units % 2 == 1) ? above : below, x);
  }

  private static double signif(double x, double digits) {
    if (x == 0 || !Double.isFinite(x) || digits > 22) {
      return x;
    }
    double places = Math.max(1, Math.rint(digits)) - 1 - Math.floor(Math.log10(Math.abs(x)));
    if (Math.abs(places) > LARGEST_POWER) {
      return new BigDecimal(x)
          .round(new MathContext((int) Math.max(1, Math.rint(digits)), RoundingMode.HALF_EVEN))
          .doubleValue();
    }
    double scale = Math.pow(10, Math.abs(places));
    return places > 0 ? Math.rint(x * scale) / scale : Math.rint(x / scale) * scale;
  }
}
