package io.refinery.engine.profile;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;

/**
 * A value as the bytes that it is counted under. Equal numbers share a key, whatever their scale,
 * and no key is long. This is a stored format.
 */
final class ValueKey {
  private static final int TEXT = 'S';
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

  /** Writes the key of a cell without decoding it, if it is plain text that no step has touched. */
  static boolean copyText(Row row, int position, ByteSink out) {
    Fields fields = row.fields();
    int field = row.untouchedField(position);
    out.clear();
    if (fields == null || field == Shape.ABSENT || !fields.copyText(field, out.put(TEXT))) {
      return false;
    }
    abridge(out, LONGEST_TEXT);
    return true;
  }

  /** Whether the key is one tag and then the whole of a text in UTF-8. */
  static boolean isText(byte[] bytes, int from) {
    return bytes[from] == TEXT;
  }

  static Object read(byte[] bytes, int from, int to) {
    return switch (bytes[from]) {
      case TEXT -> new String(bytes, from + 1, to - from - 1, UTF_8);
      case JSON -> new Written(new String(bytes, from + 1, to - from - 1, UTF_8));
      case ABRIDGED -> {
        ByteSource in = new ByteSource(bytes).skip(from + 1);
        yield new Abridged(in.next() == TEXT, ValueCodec.readText(in), in.number(), in.number());
      }
      default -> Objects.requireNonNull(ValueCodec.read(new ByteSource(bytes).skip(from)));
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
  static String pack(byte[] bytes, int from, int to) {
    return new String(bytes, from, to - from, ISO_8859_1);
  }

  static Object unpack(String packed) {
    return read(packed.getBytes(ISO_8859_1), 0, packed.length());
  }

  /** What {@link #read} gave, as JSON can carry it. */
  static Object shown(Object value) {
    if (value instanceof Number number) {
      return Numbers.isFinite(number) ? number : number.toString();
    }
    return value instanceof Boolean ? value : Values.text(value);
  }

  static int characters(byte[] utf8, int from, int to) {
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
    long hash = ValueCounts.hash(bytes, 0, key.size());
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
