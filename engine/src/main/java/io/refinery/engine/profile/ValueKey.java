package io.refinery.engine.profile;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import org.apache.datasketches.memory.XxHash;

/**
 * A value as the bytes that it is counted under. Equal numbers share a key, whatever their scale,
 * and no key is long. This is a stored format.
 */
final class ValueKey {
  // These four are ValueCodec's tags.
  static final byte INTEGER = 'i';
  static final byte DECIMAL = 'n';
  static final byte DATE = 'd';
  static final byte TIMESTAMP = 'z';

  /** The whole of a text follows, in UTF-8. */
  static final byte TEXT = 'S';

  /** The bits by which the bytes of a number say that more follow. */
  static final long MORE = 0x8080808080808080L;

  private static final int JSON = 'J';
  private static final int ABRIDGED = 'A';
  private static final int LONGEST_TEXT = 1_024;
  private static final int LONGEST_JSON = 128;
  private static final int KEPT_CHARACTERS = 60;

  /** A value too long to keep, told from others by its hash. */
  record Abridged(boolean isText, String start, long length, long hash) {
    @Override
    public String toString() {
      return start + "…";
    }
  }

  private ValueKey() {}

  static void write(Object value, Type type, ByteSink out) {
    out.clear();
    switch (type) {
      case STRING -> abridge(out.put(TEXT).put(((String) value).getBytes(UTF_8)), LONGEST_TEXT);
      case DECIMAL -> ValueCodec.write(plainest((BigDecimal) value), out);
      case DOUBLE -> ValueCodec.write(plainest((double) value), out);
      case LIST, OBJECT, BYTES -> {
        Json.write(value, out.put(JSON));
        abridge(out, LONGEST_JSON);
      }
      default -> ValueCodec.write(value, out);
    }
  }

  /** This and the next few add the keys that {@link #write} gives, but from a value's parts. */
  static void addText(byte[] utf8, int from, int to, KeyList keys) {
    if (to - from < LONGEST_TEXT) {
      keys.add(TEXT, utf8, from, to);
    } else {
      addLongText(utf8, from, to, keys);
    }
  }

  private static void addLongText(byte[] utf8, int from, int to, KeyList keys) {
    ByteSink key = new ByteSink(to - from + 1).put(TEXT).put(utf8, from, to);
    abridge(key, LONGEST_TEXT);
    keys.add(key.array(), 0, key.size(), 1);
  }

  /** For an integer or a date. */
  static void addNumber(byte tag, long number, KeyList keys) {
    putNumber(number, keys.open(tag)).close();
  }

  static void addDecimal(long unscaled, int scale, KeyList keys) {
    long digits = unscaled;
    int places = scale;
    for (; places > 0 && digits % 10 == 0; places--) {
      digits /= 10;
    }
    if (places == 0) {
      addNumber(INTEGER, digits, keys);
      return;
    }
    // As BigInteger gives its bytes: the fewest that leave a bit for the sign.
    int length = (Long.SIZE - Long.numberOfLeadingZeros(digits ^ (digits >> 63))) / Byte.SIZE + 1;
    long bytes = Long.reverseBytes(digits << (Long.SIZE - length * Byte.SIZE));
    // A small number's one byte is twice the number.
    keys.open(DECIMAL).put(2L * length, 1).put(bytes, length).put(2L * places, 1).close();
  }

  static void addTimestamp(long epochSecond, int nanos, KeyList keys) {
    putNumber(nanos, putNumber(epochSecond, keys.open(TIMESTAMP))).close();
  }

  /** As {@link ByteSink#putNumber}: seven bits to a byte, whose eighth says that more follow. */
  private static KeyList putNumber(long number, KeyList keys) {
    long rest = (number << 1) ^ (number >> 63);
    if (rest >>> 56 != 0) {
      keys.put(spread(rest) | MORE, Long.BYTES);
      rest >>>= 56;
    }
    long bytes = spread(rest);
    int beforeLast = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) >>> 3;
    return keys.put(bytes | (MORE & ((1L << (beforeLast * Byte.SIZE)) - 1)), beforeLast + 1);
  }

  private static long spread(long bits) {
    long halves = (bits & 0xFFFFFFFL) | (bits & 0xFFFFFFF0000000L) << 4;
    long quarters = (halves & 0x00003FFF00003FFFL) | (halves & 0x0FFFC0000FFFC000L) << 2;
    return (quarters & 0x007F007F007F007FL) | (quarters & 0x3F803F803F803F80L) << 1;
  }

  /** Sketches store these hashes, so the function never changes. */
  static long hash(byte[] bytes, int from, int to) {
    return XxHash.hashByteArr(bytes, from, to - from, 0);
  }

  static Object read(byte[] key) {
    return switch (key[0]) {
      case TEXT -> new String(key, 1, key.length - 1, UTF_8);
      case JSON -> new Written(new String(key, 1, key.length - 1, UTF_8));
      case ABRIDGED -> {
        ByteSource in = new ByteSource(key).skip(1);
        yield new Abridged(in.next() == TEXT, ValueCodec.readText(in), in.number(), in.number());
      }
      default -> Objects.requireNonNull(ValueCodec.read(new ByteSource(key)));
    };
  }

  /** A list, an object or bytes, as JSON. */
  record Written(String json) {
    @Override
    public String toString() {
      return json;
    }
  }

  /** The key in a form that sketches can hold. */
  static String pack(byte[] key) {
    return new String(key, ISO_8859_1);
  }

  static Object unpack(String packed) {
    return read(packed.getBytes(ISO_8859_1));
  }

  /** What {@link #read} gave, as JSON can carry it. */
  static Object shown(Object value) {
    if (value instanceof Number number) {
      return Numbers.isFinite(number) ? number : number.toString();
    }
    return value instanceof Boolean ? value : Values.text(value);
  }

  private static int characters(byte[] utf8, int from, int to) {
    int count = 0;
    for (int at = from; at < to; at++) {
      count += (utf8[at] & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }

  static Number plainest(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    if (stripped.scale() > 0 || stripped.precision() - stripped.scale() > DIGITS_IN_LONG + 1) {
      return stripped;
    }
    BigInteger whole = stripped.toBigInteger();
    return whole.bitLength() < Long.SIZE ? (Number) whole.longValue() : new BigDecimal(whole);
  }

  private static Number plainest(double number) {
    return Math.abs(number) < 1e15 && number == Math.rint(number)
        ? (Number) (long) number
        : (Number) number;
  }

  private static void abridge(ByteSink key, int longest) {
    if (key.size() <= longest) {
      return;
    }
    byte[] bytes = key.array();
    int tag = bytes[0];
    long hash = hash(bytes, 0, key.size());
    int length = characters(bytes, 1, key.size());
    String head = new String(bytes, 1, longest - 1, UTF_8);
    // The last character of the head may be cut in two.
    int kept = Math.min(KEPT_CHARACTERS, head.codePointCount(0, head.length()) - 1);
    key.clear();
    key.put(ABRIDGED).put(tag);
    ValueCodec.write(head.substring(0, head.offsetByCodePoints(0, kept)), key);
    key.putNumber(length).putNumber(hash);
  }
}
