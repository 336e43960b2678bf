package io.refinery.engine.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Looks through UTF-8, eight bytes at a time. */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** Gathers the lowest bit of each byte in the highest byte. */
  private static final long GATHER = 0x0102040810204080L;

  private ByteSearch() {}

  /**
   * The first index with either byte, a control character or a byte that is not ASCII, or the end.
   */
  public static int skipPlain(byte[] bytes, int from, int end, int first, int second) {
    int at = from;
    for (; at < end && at + Long.BYTES <= bytes.length; at += Long.BYTES) {
      long found = marksOf(word(bytes, at), first, second);
      if (found != 0) {
        return Math.min(end, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    while (at < end && bytes[at] >= ' ' && bytes[at] != first && bytes[at] != second) {
      at++;
    }
    return Math.max(from, Math.min(at, end));
  }

  /** The first index with a byte that is not ASCII, or the end. */
  public static int skipAscii(byte[] bytes, int from, int end) {
    int at = from;
    while (at + Long.BYTES <= end && (word(bytes, at) & HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < end && bytes[at] >= 0) {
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

  /**
   * A bit for each of the 64 bytes from here that {@link #skipPlain} stops at. A byte right after
   * such a one may have its bit set too.
   */
  public static long marks(byte[] bytes, int from, int first, int second) {
    long marks = 0;
    for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
      long lowBits = marksOf(word(bytes, from + at), first, second) >>> 7;
      marks |= ((lowBits * GATHER) >>> 56) << at;
    }
    return marks;
  }

  /** Whether so many bytes are the same in both. It beats the JDK's comparison on short runs. */
  public static boolean same(byte[] one, int from, byte[] other, int otherFrom, int length) {
    if (from + length + Long.BYTES > one.length || otherFrom + length + Long.BYTES > other.length) {
      return from + length <= one.length
          && Arrays.equals(one, from, from + length, other, otherFrom, otherFrom + length);
    }
    int at = 0;
    for (; at + Long.BYTES <= length; at += Long.BYTES) {
      if (word(one, from + at) != word(other, otherFrom + at)) {
        return false;
      }
    }
    long rest = (1L << ((length - at) * Byte.SIZE)) - 1;
    return ((word(one, from + at) ^ word(other, otherFrom + at)) & rest) == 0;
  }

  /**
   * Copies bytes to where there is room for eight more, unless they hold either of these or a
   * control character, or end too near the end of their array.
   */
  static boolean copyIfPlain(
      byte[] source, int from, int to, byte[] into, int at, int first, int second) {
    if (to + Long.BYTES > source.length) {
      return false;
    }
    long found = 0;
    int done = 0;
    do {
      long word = word(source, from + done);
      WORDS.set(into, at + done, word);
      found |= marksOf(word, first, second) & ~word & firstBytes(to - from - done);
      done += Long.BYTES;
    } while (done < to - from);
    return found == 0;
  }

  /** Up to eight bytes from here, the first in the lowest bits, with zeros from the end on. */
  public static long word(byte[] bytes, int from, int end) {
    if (from + Long.BYTES <= bytes.length) {
      return word(bytes, from) & firstBytes(end - from);
    }
    long word = 0;
    for (int at = end - 1; at >= from; at--) {
      word = word << Byte.SIZE | (bytes[at] & 0xFF);
    }
    return word;
  }

  public static boolean isAscii(long word) {
    return (word & HIGH_BITS) == 0;
  }

  /** Eight bytes of ASCII in lower case. */
  public static long lower(long word) {
    long fromA = word + ONES * (0x80 - 'A');
    long pastZ = word + ONES * (0x7F - 'Z');
    return word | (fromA & ~pastZ & HIGH_BITS) >>> 2;
  }

  private static long firstBytes(int count) {
    return count >= Long.BYTES ? -1 : (1L << (count * Byte.SIZE)) - 1;
  }

  /** A borrow sets a byte's high bit, and can mislead only about the bytes after a real find. */
  private static long marksOf(long word, int first, int second) {
    long firsts = word ^ ONES * (first & 0xFF);
    long seconds = word ^ ONES * (second & 0xFF);
    return (word | (word - ONES * ' ') | (firsts - ONES) | (seconds - ONES)) & HIGH_BITS;
  }

  /** The eight bytes from here, or as many as there are, with the first in the lowest bits. */
  public static long wordOrRest(byte[] bytes, int at) {
    int last = bytes.length - Long.BYTES;
    if (last >= 0) {
      return at <= last ? word(bytes, at) : word(bytes, last) >>> ((at - last) * Byte.SIZE);
    }
    long word = 0;
    for (int i = bytes.length - 1; i >= at; i--) {
      word = word << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return word;
  }

  private static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }
}
