package io.refinery.engine.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.refinery.contracts.flow.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One value in JSON that a {@link JsonScanner} has found valid. It is decoded when it is first
 * asked for. A <em>cell</em> of a row, an object or a list holds either a value or one of these, so
 * that what no step touches is written as it came.
 */
public final class RawJson {
  public static final RawJson NULL = new RawJson("null".getBytes(US_ASCII), 0, 4, false);

  private final byte[] json;
  private final int start;
  private final int end;
  private final boolean spaced;
  // Threads may race here: values are immutable, and a second decoding gives an equal one.
  private @Nullable Object decoded;

  /** {@code spaced} says whether there may be white space between its tokens. */
  public RawJson(byte[] json, int start, int end, boolean spaced) {
    this.json = json;
    this.start = start;
    this.end = end;
    this.spaced = spaced;
  }

  /** The value that a cell holds. */
  public static @Nullable Object valueOf(@Nullable Object cell) {
    return cell instanceof RawJson raw ? raw.value() : cell;
  }

  /** The type of a cell's value, for which text is not decoded. */
  public static Type typeOf(@Nullable Object cell) {
    return cell instanceof RawJson raw && raw.json[raw.start] == '"'
        ? Type.STRING
        : Values.typeOf(valueOf(cell));
  }

  /** A cell's value as text, in which a number keeps its spelling. Null stays null. */
  public static @Nullable String textOf(@Nullable Object cell) {
    String spelling = cell instanceof RawJson raw ? raw.spelling() : null;
    Object value = spelling == null ? valueOf(cell) : spelling;
    return value == null ? null : Values.text(value);
  }

  /** The JSON that a cell still is, if it is untouched. */
  static @Nullable RawJson behind(@Nullable Object cell) {
    if (cell instanceof ObjectValue object) {
      return object.raw();
    }
    return cell instanceof ListValue list ? list.raw() : cell instanceof RawJson raw ? raw : null;
  }

  public @Nullable Object value() {
    Object value = decoded;
    if (value == null && json[start] != 'n') {
      value =
          switch (json[start]) {
            case '{' -> new ObjectValue(this);
            case '[' -> new ListValue(this);
            default -> JsonDecoder.decodeScalar(json, start, end);
          };
      decoded = value;
    }
    return value;
  }

  /** How a number is written, and null for any other value. */
  public @Nullable String spelling() {
    byte first = json[start];
    return first == '-' || (first >= '0' && first <= '9') ? Text.ofAscii(json, start, end) : null;
  }

  /** Puts it out as it came, less any white space that would break a line. */
  public void copy(ByteSink out) {
    if (!spaced || !isContainer()) {
      out.put(json, start, end);
      return;
    }
    for (int at = start; at < end; ) {
      int next = json[at] == '"' ? endOfText(at) : at + 1;
      if (!JsonScanner.isSpace(json[at])) {
        out.put(json, at, next);
      }
      at = next;
    }
  }

  int length() {
    return end - start;
  }

  /** Whether it has more than so many levels of objects and lists. */
  boolean isDeeperThan(int levels) {
    int depth = 0;
    boolean couldBe = isContainer() && length() > 2 * levels;
    for (int at = start; couldBe && at < end && depth <= levels; ) {
      depth += nesting(json[at]);
      at = json[at] == '"' ? endOfText(at) : at + 1;
    }
    return depth > levels;
  }

  /** Goes through an object's members, or a list's items if there is no place for names. */
  void split(@Nullable List<String> names, List<@Nullable Object> cells) {
    for (int at = nextToken(start + 1); at < end - 1; ) {
      if (names != null) {
        int nameEnd = endOfText(at);
        names.add(JsonDecoder.decodeText(json, at, nameEnd));
        at = nextToken(nameEnd);
      }
      int valueEnd = endOfValue(at);
      cells.add(new RawJson(json, at, valueEnd, spaced));
      at = nextToken(valueEnd);
    }
  }

  private boolean isContainer() {
    return json[start] == '{' || json[start] == '[';
  }

  private int nextToken(int from) {
    int at = from;
    while (json[at] == ',' || json[at] == ':' || json[at] <= ' ') {
      at++;
    }
    return at;
  }

  private int endOfValue(int from) {
    int at = from;
    if (json[at] == '"') {
      return endOfText(at);
    } else if (nesting(json[at]) == 0) {
      while (json[at] > ' ' && json[at] != ',' && nesting(json[at]) == 0) {
        at++;
      }
      return at;
    }
    int depth = 0;
    do {
      depth += nesting(json[at]);
      at = json[at] == '"' ? endOfText(at) : at + 1;
    } while (depth > 0);
    return at;
  }

  private int endOfText(int quote) {
    int at = ByteSearch.skipPlain(json, quote + 1, end, '"', '\\');
    while (json[at] != '"') {
      at = ByteSearch.skipPlain(json, at + (json[at] == '\\' ? 2 : 1), end, '"', '\\');
    }
    return at + 1;
  }

  private static int nesting(byte b) {
    return b == '{' || b == '[' ? 1 : b == '}' || b == ']' ? -1 : 0;
  }
}
