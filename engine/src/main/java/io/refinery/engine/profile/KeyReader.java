package io.refinery.engine.profile;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;

import org.jspecify.annotations.Nullable;

/** Reads the {@link ValueKey keys} of everyday numbers and moments without making their values. */
final class KeyReader {
  private final long[] words;
  private int first;
  // In bytes, from the key's start.
  private int at;
  private double position;
  private long unscaled;
  private int scale;

  KeyReader(KeyList keys) {
    words = keys.words();
  }

  /** The kind of an entry's key, or null if it is not one of those. */
  @Nullable Kind read(int entry) {
    first = entry + 1;
    at = 1;
    switch ((byte) words[first]) {
      case ValueKey.INTEGER -> {
        unscaled = number();
        scale = 0;
        position = (double) unscaled;
        return Kind.NUMBER;
      }
      case ValueKey.DECIMAL -> {
        return readDecimal() ? Kind.NUMBER : null;
      }
      case ValueKey.DATE -> {
        position = (double) number() * Kind.DAY;
        return Kind.MOMENT;
      }
      case ValueKey.TIMESTAMP -> {
        position = Kind.positionOfInstant(number(), (int) number());
        return Kind.MOMENT;
      }
      default -> {
        return null;
      }
    }
  }

  private boolean readDecimal() {
    int length = (int) (peek() & 0xFF) / 2;
    if (length > Long.BYTES) {
      return false;
    }
    at++;
    unscaled = Long.reverseBytes(peek()) >> (Long.SIZE - length * Byte.SIZE);
    at += length;
    scale = (int) number();
    if (scale < 0 || scale > DIGITS_IN_LONG) {
      return false;
    }
    position = Kind.positionOfDecimal(unscaled, scale);
    return true;
  }

  private long number() {
    long bits = sevens();
    // A number of more than eight bytes goes on.
    if (bits < 0) {
      bits = (bits & Long.MAX_VALUE) | sevens() << 56;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }

  /** Joins the low seven bits of up to eight bytes. It is negative if the number has more. */
  private long sevens() {
    long word = peek();
    long ends = ~word & ValueKey.MORE;
    at += ends == 0 ? Long.BYTES : (Long.numberOfTrailingZeros(ends) >>> 3) + 1;
    long bytes = word & (ends ^ (ends - 1));
    long quarters = (bytes & 0x007F007F007F007FL) | (bytes & 0x7F007F007F007F00L) >>> 1;
    long halves = (quarters & 0x00003FFF00003FFFL) | (quarters & 0x3FFF00003FFF0000L) >>> 2;
    long bits = (halves & 0xFFFFFFFL) | (halves & 0x0FFFFFFF00000000L) >>> 4;
    return ends == 0 ? bits | Long.MIN_VALUE : bits;
  }

  private long peek() {
    int word = first + (at >>> 3);
    int shift = (at & 7) * Byte.SIZE;
    return words[word] >>> shift | words[word + 1] << 1 << (Long.SIZE - 1 - shift);
  }

  /** As {@link Kind#position} has it. */
  double position() {
    return position;
  }

  /** A number's digits. */
  long unscaled() {
    return unscaled;
  }

  int scale() {
    return scale;
  }
}
