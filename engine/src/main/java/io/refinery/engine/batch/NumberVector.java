package io.refinery.engine.batch;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Digits;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Integers or decimals of up to 18 digits, each as those digits and how many of them follow the
 * point. A row with a longer number is set aside.
 */
public final class NumberVector implements Vector {
  private static final byte NULL = -1;
  private static final int GROUP = 3;
  private static final long[] POWERS = new long[DIGITS_IN_LONG + 1];

  static {
    POWERS[0] = 1;
    for (int power = 1; power < POWERS.length; power++) {
      POWERS[power] = POWERS[power - 1] * 10;
    }
  }

  private static final long TOO_LARGE = POWERS[DIGITS_IN_LONG];

  private final Type type;
  private final long[] digits;
  private final byte[] scales;

  private NumberVector(Type type, long[] digits, byte[] scales) {
    this.type = type;
    this.digits = digits;
    this.scales = scales;
  }

  private NumberVector(Type type, int size) {
    this(type, new long[size], new byte[size]);
  }

  static @Nullable NumberVector of(Number number, int size) {
    BigDecimal exact = number instanceof Double ? null : Numbers.exact(number);
    if (exact == null
        || exact.scale() < 0
        || Math.max(exact.scale(), exact.precision()) > DIGITS_IN_LONG) {
      return null;
    }
    NumberVector all = new NumberVector(Values.typeOf(number), size);
    Arrays.fill(all.digits, exact.unscaledValue().longValue());
    Arrays.fill(all.scales, (byte) exact.scale());
    return all;
  }

  /** What a conversion to integer or decimal makes of texts or numbers. Any other gives null. */
  public static @Nullable NumberVector convert(
      RowBatch batch, Vector given, Conversion conversion) {
    Type type = conversion.type();
    if (type != Type.INTEGER && type != Type.DECIMAL) {
      return null;
    } else if (given instanceof NumberVector numbers) {
      return type == numbers.type || type == Type.DECIMAL
          ? new NumberVector(type, numbers.digits, numbers.scales)
          : null;
    } else if (!(given instanceof TextVector)) {
      return null;
    }
    TextVector texts = (TextVector) given;
    NumberVector result = new NumberVector(type, batch.size());
    byte[] bytes = texts.bytes();
    NumberText spelling = conversion.numbers();
    char mark = spelling.mark().charAt(0);
    for (int row = 0; row < batch.size(); row++) {
      if (texts.isNull(row) || !batch.isLive(row)) {
        result.scales[row] = NULL;
      } else if (!result.parse(row, bytes, texts.start(row), texts.end(row), spelling, mark)) {
        batch.setAside(row);
      }
    }
    return result;
  }

  /** Reads digits with an optional minus, groups of three, and a fraction. */
  private boolean parse(int row, byte[] text, int from, int to, NumberText spelling, char mark) {
    if (from == to || to - from > DIGITS_IN_LONG) {
      return false;
    }
    int first = text[from] == '-' ? from + 1 : from;
    long value = 0;
    // Where the run of digits began, and the sign before it.
    int run = first;
    byte sign = 0;
    for (int at = first; at < to; at++) {
      byte b = text[at];
      if (b >= '0' && b <= '9') {
        value = value * 10 + (b - '0');
        continue;
      }
      boolean fits =
          sign == 0
              ? at > run
                  && (b == mark
                      || (at - run <= GROUP
                          && text[run] != '0'
                          && b > 0
                          && spelling.separates((char) b)))
              : sign != mark && at - run == GROUP && (b == sign || b == mark);
      if (!fits) {
        return false;
      }
      sign = b;
      run = at + 1;
    }
    digits[row] = first > from ? -value : value;
    scales[row] = (byte) (sign == mark ? to - run : 0);
    return to > run && (sign == mark ? type == Type.DECIMAL : sign == 0 || to - run == GROUP);
  }

  @Override
  public Type type() {
    return type;
  }

  @Override
  public boolean isNull(int row) {
    return scales[row] == NULL;
  }

  @Override
  public @Nullable Object value(int row) {
    if (isNull(row)) {
      return null;
    }
    return type == Type.INTEGER
        ? (Object) digits[row]
        : BigDecimal.valueOf(digits[row], scales[row]);
  }

  /** Writes a number that is not null, as {@link Values#text} spells it. */
  public void write(int row, ByteSink out) {
    Digits.write(digits[row], scales[row], out);
  }

  /** These numbers, with the other's where they are null. */
  NumberVector filledFrom(NumberVector other) {
    NumberVector result = new NumberVector(type, digits.length);
    for (int row = 0; row < digits.length; row++) {
      NumberVector from = isNull(row) ? other : this;
      result.digits[row] = from.digits[row];
      result.scales[row] = from.scales[row];
    }
    return result;
  }

  /** Adds, subtracts or multiplies. Null for an operator that divides. */
  public @Nullable NumberVector apply(RowBatch batch, Arithmetic operator, NumberVector right) {
    if (operator == Arithmetic.DIVIDE || operator == Arithmetic.REMAINDER) {
      return null;
    }
    NumberVector result = new NumberVector(operator.type(type, right.type), digits.length);
    for (int row = 0; row < digits.length; row++) {
      if (isNull(row) || right.isNull(row) || !batch.isLive(row)) {
        result.scales[row] = NULL;
        continue;
      }
      int scale;
      long value;
      if (operator == Arithmetic.MULTIPLY) {
        scale = scales[row] + right.scales[row];
        value = product(digits[row], right.digits[row]);
      } else {
        scale = Math.max(scales[row], right.scales[row]);
        value = sum(row, right, operator == Arithmetic.ADD ? 1 : -1);
      }
      if (scale > DIGITS_IN_LONG || Math.abs(value) >= TOO_LARGE) {
        batch.setAside(row);
      } else {
        result.digits[row] = value;
        result.scales[row] = (byte) scale;
      }
    }
    return result;
  }

  /**
   * Whether a relation holds, given whether it does for less, equal and greater.
   *
   * @param orders whether a null makes the result null. Otherwise it equals only null
   */
  public BooleanVector compare(
      RowBatch batch, NumberVector right, IntPredicate holds, boolean orders) {
    boolean[] bySign = {holds.test(-1), holds.test(0), holds.test(1)};
    BooleanVector result = new BooleanVector(digits.length);
    for (int row = 0; row < digits.length; row++) {
      if (isNull(row) || right.isNull(row)) {
        if (!orders) {
          result.set(row, bySign[isNull(row) && right.isNull(row) ? 1 : 2]);
        }
      } else if (batch.isLive(row)) {
        long difference = sum(row, right, -1);
        if (Math.abs(difference) >= TOO_LARGE) {
          batch.setAside(row);
        }
        result.set(row, bySign[Long.signum(difference) + 1]);
      }
    }
    return result;
  }

  /** In the greater of the two scales. It may be too large. */
  private long sum(int row, NumberVector right, int sign) {
    int gap = scales[row] - right.scales[row];
    long a = gap < 0 ? product(digits[row], POWERS[-gap]) : digits[row];
    long b = gap > 0 ? product(right.digits[row], POWERS[gap]) : right.digits[row];
    return a == TOO_LARGE || b == TOO_LARGE ? TOO_LARGE : a + sign * b;
  }

  /** Exact, or else {@link #TOO_LARGE}. */
  private static long product(long a, long b) {
    long low = a * b;
    return Math.multiplyHigh(a, b) == low >> 63 && low < TOO_LARGE && low > -TOO_LARGE
        ? low
        : TOO_LARGE;
  }
}
