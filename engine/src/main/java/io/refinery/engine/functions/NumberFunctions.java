package io.refinery.engine.functions;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.NumberPattern;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Order;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** StrictMath gives the same digits on every machine, so a job and a stream agree. */
@Functions(Functions.Kind.NUMBERS)
final class NumberFunctions {
  private static final double EARTH_RADIUS_KM = 6371.0088;

  private NumberFunctions() {}

  @Does(help = "The number without its sign.", keepsType = true, examples = "abs(-2.50) → 2.50")
  static Object abs(Number number) {
    return Order.compare(number, 0L) < 0 ? Arithmetic.negate(number) : number;
  }

  @Does(
      help = "The number as text, in a format as the step format_number takes it.",
      gives = Type.STRING,
      examples = {
        "format_number(1245.205, '#,##0.00') → \"1,245.21\"",
        "format_number(1245.5, '#,##0.00', ',', ' ') → \"1 245,50\""
      })
  static Term formatNumber(
      Call call,
      Term number,
      String format,
      @Nullable String decimalMark,
      @Nullable String groupMark) {
    NumberPattern pattern =
        new NumberPattern(
            format,
            decimalMark == null ? "." : decimalMark,
            groupMark,
            (parameter, message, fix) -> call.place().refusal(message, fix));
    return number.asNumber().map(Type.STRING, value -> pattern.format((Number) value));
  }

  @Does(
      help = "The number with its English ending for a place in an order.",
      gives = Type.STRING,
      examples = {"ordinal(22) → \"22nd\"", "ordinal(112) → \"112th\""})
  static String ordinal(long number) {
    return Numbers.ordinal(number);
  }

  @Does(
      help = "-1, 0 or 1, as the number is negative, zero or positive.",
      gives = Type.INTEGER,
      examples = "sign(-0.5) → -1")
  static long sign(Number number) {
    return Integer.signum(Order.compare(number, 0L));
  }

  @Does(
      help =
          "Rounds to so many digits after the point, or none, with halves away from zero. Negative digits round to tens, hundreds and so on.",
      keepsType = true,
      examples = {"round(-2.5) → -3", "round(2.675, 2) → 2.68", "round(1250, -2) → 1300"})
  static Object round(Number number, @Nullable Long digits) {
    return Numbers.round(number, digits == null ? 0 : digits, RoundingMode.HALF_UP);
  }

  @Does(
      help = "The whole number at or below the number.",
      keepsType = true,
      examples = "floor(-2.1) → -3")
  static Object floor(Number number) {
    return Numbers.round(number, 0, RoundingMode.FLOOR);
  }

  @Does(
      help = "The whole number at or above the number.",
      keepsType = true,
      examples = "ceil(2.1) → 3")
  static Object ceil(Number number) {
    return Numbers.round(number, 0, RoundingMode.CEILING);
  }

  @Does(
      help =
          "The base to the power of the exponent: an exact decimal where the exponent is an integer and the base is not a double, and otherwise a double.",
      examples = {"pow(1.1, 2) → 1.21", "pow(2, -2) → 0.25", "pow(9, 0.5) → 3.0"})
  static Term pow(Term base, Term exponent) {
    boolean inexact =
        base.type() == Type.DOUBLE
            || (exponent.type().isNumber() && exponent.type() != Type.INTEGER);
    boolean known = base.type() != Type.ANY && exponent.type() != Type.ANY;
    return Term.combining(
        inexact ? Type.DOUBLE : known ? Type.DECIMAL : Type.ANY,
        base.asNumber(),
        exponent.asNumber(),
        (a, b) -> power((Number) a, (Number) b));
  }

  @Does(help = "The square root.", gives = Type.DOUBLE, examples = "sqrt(2.25) → 1.5")
  static Object sqrt(Number number) {
    return real(number, StrictMath::sqrt, "square root");
  }

  @Does(help = "e to the power of the number.", gives = Type.DOUBLE, examples = "exp(0) → 1.0")
  static Object exp(Number number) {
    return Numbers.bounded(StrictMath.exp(number.doubleValue()));
  }

  @Does(help = "The natural logarithm.", gives = Type.DOUBLE, examples = "ln(1) → 0.0")
  static Object ln(Number number) {
    return real(number, StrictMath::log, "logarithm");
  }

  @Does(help = "The logarithm to base 10.", gives = Type.DOUBLE, examples = "log10(1000) → 3.0")
  static Object log10(Number number) {
    return real(number, StrictMath::log10, "logarithm");
  }

  @Does(help = "The number π.", gives = Type.DOUBLE, examples = "round(pi(), 4) → 3.1416")
  static double pi() {
    return Math.PI;
  }

  @Does(
      help = "An angle in degrees, as radians.",
      gives = Type.DOUBLE,
      examples = "radians(180) == pi() → true")
  static Object radians(Number degrees) {
    return Numbers.bounded(StrictMath.toRadians(degrees.doubleValue()));
  }

  @Does(
      help = "An angle in radians, as degrees.",
      gives = Type.DOUBLE,
      examples = "degrees(pi()) → 180.0")
  static Object degrees(Number radians) {
    return Numbers.bounded(StrictMath.toDegrees(radians.doubleValue()));
  }

  @Does(help = "The sine of an angle.", gives = Type.DOUBLE, examples = "sin(pi() / 2) → 1.0")
  static Object sin(Number radians) {
    return real(radians, StrictMath::sin, "sine");
  }

  @Does(help = "The cosine of an angle.", gives = Type.DOUBLE, examples = "cos(pi()) → -1.0")
  static Object cos(Number radians) {
    return real(radians, StrictMath::cos, "cosine");
  }

  @Does(
      help = "The tangent of an angle.",
      gives = Type.DOUBLE,
      examples = "round(tan(1), 3) → 1.557")
  static Object tan(Number radians) {
    return real(radians, StrictMath::tan, "tangent");
  }

  @Does(
      help = "The angle with this sine, in radians.",
      gives = Type.DOUBLE,
      examples = "degrees(asin(1)) → 90.0")
  static Object asin(Number number) {
    return real(number, StrictMath::asin, "arc sine");
  }

  @Does(
      help = "The angle with this cosine, in radians.",
      gives = Type.DOUBLE,
      examples = "degrees(acos(-1)) → 180.0")
  static Object acos(Number number) {
    return real(number, StrictMath::acos, "arc cosine");
  }

  @Does(
      help = "The angle with this tangent, in radians.",
      gives = Type.DOUBLE,
      examples = "degrees(atan(1)) → 45.0")
  static Object atan(Number number) {
    return real(number, StrictMath::atan, "arc tangent");
  }

  @Does(
      help = "The angle from the x axis to a point, in radians.",
      gives = Type.DOUBLE,
      examples = "degrees(atan2(1, -1)) → 135.0")
  static Object atan2(Number y, Number x) {
    return Numbers.bounded(StrictMath.atan2(y.doubleValue(), x.doubleValue()));
  }

  private static Object real(Number number, DoubleUnaryOperator function, String name) {
    double result = function.applyAsDouble(number.doubleValue());
    return Double.isFinite(result)
        ? result
        : Failure.of(number, "has no " + name + " that a double can hold");
  }

  private static Object power(Number base, Number exponent) {
    if (base instanceof Double || !(exponent instanceof Long times)) {
      return Numbers.bounded(StrictMath.pow(base.doubleValue(), exponent.doubleValue()));
    }
    BigDecimal exact = Numbers.exact(base).stripTrailingZeros();
    // The powers of 0, 1 and -1 repeat. Any other base has at least a digit for every four bits.
    boolean repeats = exact.signum() == 0 || exact.abs().compareTo(BigDecimal.ONE) == 0;
    long count =
        repeats && times != 0 ? 2 - (times & 1) : Math.abs(Math.max(times, -Long.MAX_VALUE));
    long bits = Math.max(1, exact.unscaledValue().abs().bitLength() - 1);
    if (count > 4L * Limits.NUMBER_LENGTH / Math.max(bits, Math.abs(exact.scale()))) {
      return new Failure(Numbers.TOO_LONG.reason() + "; to_double(base) gives an estimate");
    }
    BigDecimal power = exact.pow((int) count);
    return times < 0 ? Arithmetic.DIVIDE.apply(1L, power) : Numbers.bounded(power);
  }

  @Does(
      help =
          "The distance in kilometres between two points, along a sphere of the Earth's mean radius.",
      gives = Type.DOUBLE,
      examples = "round(distance_km(59.91, 10.75, 48.86, 2.35)) → 1341.0")
  static Object distanceKm(Number lat1, Number lon1, Number lat2, Number lon2) {
    for (Number latitude : List.of(lat1, lat2)) {
      if (!(Math.abs(latitude.doubleValue()) <= 90)) {
        return Failure.of(latitude, "is not a latitude, which is from -90 to 90");
      }
    }
    double from = Math.toRadians(lat1.doubleValue());
    double to = Math.toRadians(lat2.doubleValue());
    double north = StrictMath.sin((to - from) / 2);
    double east = StrictMath.sin(Math.toRadians(lon2.doubleValue() - lon1.doubleValue()) / 2);
    double haversine = north * north + StrictMath.cos(from) * StrictMath.cos(to) * east * east;
    return Numbers.bounded(
        2 * EARTH_RADIUS_KM * StrictMath.asin(Math.sqrt(Math.min(1, haversine))));
  }
}
