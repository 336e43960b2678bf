package io.refinery.engine.value;

import static io.refinery.engine.value.Numbers.DIGITS_IN_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes JSON that a {@link JsonScanner} has already found valid. */
public final class JsonDecoder {

  private final byte[] in;
  private int at;

  private JsonDecoder(byte[] in, int at) {
    this.in = in;
    this.at = at;
  }

  /** The value that starts at this offset. */
  public static @Nullable Object decode(byte[] json, int start) {
    return new JsonDecoder(json, start).value();
  }

  /** The string whose opening quote is at this offset. */
  public static String decodeText(byte[] json, int start) {
    return new JsonDecoder(json, start).string();
  }

  /** The string that stands between these offsets, quotes included. */
  public static String decodeText(byte[] json, int start, int end) {
    int last = end - 1;
    int other = ByteSearch.skipPlain(json, start + 1, last, '\\', '\\');
    if (other == last) {
      return Text.ofAscii(json, start + 1, last);
    }
    return hasEscape(json, other, last)
        ? decodeText(json, start)
        : new String(json, start + 1, last - start - 1, UTF_8);
  }

  /** The value between these offsets, which is no object or list. */
  public static @Nullable Object decodeScalar(byte[] json, int start, int end) {
    return json[start] == '"' ? decodeText(json, start, end) : decode(json, start);
  }

  /** Whether this part of a string has a backslash. */
  public static boolean hasEscape(byte[] json, int from, int to) {
    int at = from;
    while (at < to && json[at] != '\\') {
      at = ByteSearch.skipPlain(json, at + 1, to, '\\', '\\');
    }
    return at < to;
  }

  private @Nullable Object value() {
    return switch (nextToken()) {
      case '"' -> string();
      case '{' -> object();
      case '[' -> array();
      case 't' -> word("true", true);
      case 'f' -> word("false", false);
      case 'n' -> word("null", null);
      default -> number();
    };
  }

  private byte nextToken() {
    while (JsonScanner.isSpace(in[at]) || in[at] == ',' || in[at] == ':') {
      at++;
    }
    return in[at];
  }

  private @Nullable Object word(String word, @Nullable Object value) {
    at += word.length();
    return value;
  }

  private Object object() {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    at++;
    while (nextToken() != '}') {
      members.put(string(), value());
    }
    at++;
    return Collections.unmodifiableMap(members);
  }

  private Object array() {
    List<@Nullable Object> items = new ArrayList<>();
    at++;
    while (nextToken() != ']') {
      items.add(value());
    }
    at++;
    return Collections.unmodifiableList(items);
  }

  private String string() {
    at++;
    String plain = untilQuoteOrEscape();
    if (in[at++] == '"') {
      return plain;
    }
    StringBuilder text = new StringBuilder(plain);
    do {
      text.append(escaped()).append(untilQuoteOrEscape());
    } while (in[at++] != '"');
    return text.toString();
  }

  private String untilQuoteOrEscape() {
    int start = at;
    int end = start;
    while (in[end] != '"' && in[end] != '\\') {
      end++;
    }
    at = end;
    return new String(in, start, end - start, UTF_8);
  }

  private char escaped() {
    byte code = in[at++];
    return switch (code) {
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'u' -> {
        at += 4;
        yield (char) Integer.parseInt(new String(in, at - 4, 4, ISO_8859_1), 16);
      }
      default -> (char) code;
    };
  }

  private Object number() {
    int start = at;
    boolean whole = true;
    long digits = 0;
    for (at = in[start] == '-' ? start + 1 : start; at < in.length; at++) {
      byte b = in[at];
      if (b >= '0' && b <= '9') {
        digits = digits * 10 + (b - '0');
      } else if (b == '.' || b == 'e' || b == 'E' || b == '+' || b == '-') {
        whole = false;
      } else {
        break;
      }
    }
    if (whole && at - start <= DIGITS_IN_LONG) {
      return in[start] == '-' ? -digits : digits;
    }
    BigDecimal exact = new BigDecimal(new String(in, start, at - start, ISO_8859_1));
    return whole && exact.unscaledValue().bitLength() < Long.SIZE
        ? exact.longValue()
        : (Object) exact;
  }
}
