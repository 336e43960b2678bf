package io.refinery.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values to and from JSON, with their exact digits. */
public final class Json {
  private Json() {}

  /** The value that the text holds, or a {@link Failure} that says where it is not JSON. */
  public static @Nullable Object parse(String text) {
    if (!Text.isWellFormed(text)) {
      return new Failure("not valid JSON: it holds half a character");
    }
    byte[] bytes = text.getBytes(UTF_8);
    Failure fault = new JsonScanner().scan(bytes);
    return fault != null ? fault : JsonDecoder.decode(bytes, 0);
  }

  public static String write(@Nullable Object value) {
    ByteSink out = new ByteSink(64);
    write(value, out);
    return new String(out.array(), 0, out.size(), UTF_8);
  }

  /** Writes compact JSON. What JSON has no type for, NaN included, is written as text. */
  public static void write(@Nullable Object value, ByteSink out) {
    if (value instanceof String text) {
      writeText(text, out);
    } else if (value == null) {
      writeAscii("null", out);
    } else if (value instanceof Boolean || (value instanceof Number && isFinite(value))) {
      if (!Digits.write(value, out)) {
        writeAscii(Values.text(value), out);
      }
    } else if (value instanceof Instant instant && TimeText.hasPlainYear(instant)) {
      TimeText.write(instant, out.put('"'));
      out.put('"');
    } else if (value instanceof List<?> list) {
      writeList(list, out);
    } else if (value instanceof Map<?, ?> object) {
      writeObject(object, out);
    } else {
      writeText(Values.text(value), out);
    }
  }

  /** Writes a cell, in which whatever is untouched JSON stays as it came. */
  public static void writeCell(@Nullable Object cell, ByteSink out) {
    RawJson raw = RawJson.behind(cell);
    if (raw != null) {
      raw.copy(out);
    } else if (cell instanceof ObjectValue object) {
      List<String> names = object.names();
      out.put('{');
      for (int i = 0; i < names.size(); i++) {
        writeText(names.get(i), i == 0 ? out : out.put(','));
        writeCell(object.cell(i), out.put(':'));
      }
      out.put('}');
    } else if (cell instanceof ListValue list) {
      List<?> cells = ListValue.cellsOf(list);
      out.put('[');
      for (int i = 0; i < cells.size(); i++) {
        writeCell(cells.get(i), i == 0 ? out : out.put(','));
      }
      out.put(']');
    } else {
      write(cell, out);
    }
  }

  private static boolean isFinite(Object number) {
    return !(number instanceof Double real) || Double.isFinite(real);
  }

  private static void writeList(List<?> list, ByteSink out) {
    out.put('[');
    boolean first = true;
    for (Object item : list) {
      write(item, first ? out : out.put(','));
      first = false;
    }
    out.put(']');
  }

  private static void writeObject(Map<?, ?> object, ByteSink out) {
    out.put('{');
    boolean first = true;
    for (Map.Entry<?, ?> member : object.entrySet()) {
      write(member.getKey(), first ? out : out.put(','));
      write(member.getValue(), out.put(':'));
      first = false;
    }
    out.put('}');
  }

  private static void writeText(String text, ByteSink out) {
    if (out.put('"').putIfPlain(text, '"', '\\')) {
      out.put('"');
      return;
    }
    int copied = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\' || (c >= 0xD800 && Text.isHalfCharacter(text, i))) {
        out.put(text.substring(copied, i).getBytes(UTF_8));
        writeAscii(escape(c), out);
        copied = i + 1;
      }
    }
    out.put(text.substring(copied).getBytes(UTF_8)).put('"');
  }

  private static String escape(char c) {
    return switch (c) {
      case '"', '\\' -> "\\" + c;
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + Integer.toHexString(0x10000 | c).substring(1);
    };
  }

  private static void writeAscii(String text, ByteSink out) {
    for (int i = 0; i < text.length(); i++) {
      out.put(text.charAt(i));
    }
  }
}
