package io.refinery.engine.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks through UTF-8, eight bytes at a time. */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private ByteSearch() {}

  /**
   * The first index with either byte, a control character or a byte that is not ASCII, or the end.
   */
  public static int skipPlain(byte[] bytes, int from, int end, int first, int second) {
    long firsts = ONES * (first & 0xFF);
    long seconds = ONES * (second & 0xFF);
    int at = from;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      // A borrow sets a byte's high bit, and can mislead only about the bytes after a real find.
      long found =
          (word | (word - ONES * ' ') | ((word ^ firsts) - ONES) | ((word ^ seconds) - ONES))
              & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    while (at < end && bytes[at] >= ' ' && bytes[at] != first && bytes[at] != second) {
      at++;
    }
    return at;
  }

  /**
   * How many bytes the character that starts here with a byte beyond ASCII takes, or 0 if they are
   * not UTF-8. The second byte's range is what rules out overlong forms and surrogates.
   */
  public static int characterLength(byte[] bytes, int at) {
    int lead = bytes[at] & 0xFF;
    int length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (length == 0 || at + length > bytes.length) {
      return 0;
    }
    int second = bytes[at + 1] & 0xFF;
    boolean valid =
        second >= (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)
            && second <= (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF);
    for (int i = 2; i < length; i++) {
      valid &= (bytes[at + i] & 0xC0) == 0x80;
    }
    return valid ? length : 0;
  }
}
