package io.refinery.engine.value;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Writes everyday numbers as {@link Values#text} spells them, without making that text first. */
public final class Digits {

  private Digits() {}

  /** False, with nothing written, for any other value. */
  public static boolean write(@Nullable Object value, ByteSink out) {
    if (value instanceof Long whole && whole != Long.MIN_VALUE) {
      write(whole, 0, out);
      return true;
    } else if (value instanceof BigDecimal exact
        && exact.scale() >= 0
        && exact.scale() <= DIGITS_IN_LONG
        && exact.precision() <= DIGITS_IN_LONG) {
      write(exact.scaleByPowerOfTen(exact.scale()).longValue(), exact.scale(), out);
      return true;
    }
    return false;
  }

  /** Writes digits of which so many follow the point. */
  public static void write(long unscaled, int scale, ByteSink out) {
    if (unscaled < 0) {
      out.put('-');
    }
    long rest = Math.abs(unscaled);
    int digits = 1;
    for (long power = 10; digits <= DIGITS_IN_LONG && power <= rest; power *= 10) {
      digits++;
    }
    int start = out.size();
    int at = out.grow(Math.max(digits, scale + 1) + (scale > 0 ? 1 : 0));
    byte[] bytes = out.array();
    for (int left = scale; left > 0; left--, rest /= 10) {
      bytes[--at] = (byte) ('0' + rest % 10);
    }
    if (scale > 0) {
      bytes[--at] = '.';
    }
    for (; at > start; rest /= 10) {
      bytes[--at] = (byte) ('0' + rest % 10);
    }
  }
}
