package io.refinery.engine.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Text;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A place in a line, which only moves forwards. */
final class LineCursor {
  private final String line;
  private int at;

  LineCursor(String line) {
    this.line = line;
  }

  boolean isAtEnd() {
    return at == line.length();
  }

  boolean isAt(char c) {
    return at < line.length() && line.charAt(at) == c;
  }

  boolean isAtSpace() {
    return at < line.length() && line.charAt(at) <= ' ';
  }

  /** Moves past this character, if it is next. */
  boolean take(char c) {
    boolean found = isAt(c);
    at += found ? 1 : 0;
    return found;
  }

  LineCursor skipSpaces() {
    while (isAtSpace()) {
      at++;
    }
    return this;
  }

  /** The text up to white space or the end. */
  String word() {
    return word("");
  }

  /** The same, or up to one of these characters. */
  String word(String ends) {
    int from = at;
    while (!isAtEnd() && !isAtSpace() && ends.indexOf(line.charAt(at)) < 0) {
      at++;
    }
    return line.substring(from, at);
  }

  /** The text before the next such mark, which it moves past; null if none follows. */
  @Nullable String before(String mark) {
    int found = line.indexOf(mark, at);
    if (found < 0) {
      return null;
    }
    String text = line.substring(at, found);
    at = found + mark.length();
    return text;
  }

  String rest() {
    String rest = line.substring(at);
    at = line.length();
    return rest;
  }

  /**
   * What stands between the next two quotes, with its escapes read; null if no such text is next.
   */
  @Nullable String quoted() {
    String escaped = quotedAsWritten();
    return escaped == null || escaped.indexOf('\\') < 0 ? escaped : unescape(escaped);
  }

  @Nullable String quotedAsWritten() {
    if (!take('"')) {
      return null;
    }
    int from = at;
    while (at < line.length() && line.charAt(at) != '"') {
      at = Math.min(line.length(), at + (line.charAt(at) == '\\' ? 2 : 1));
    }
    return take('"') ? line.substring(from, at - 1) : null;
  }

  /** An escape that stands for no character stays as it is written. */
  private static String unescape(String text) {
    StringBuilder out = new StringBuilder(text.length());
    int i = 0;
    while (i < text.length()) {
      int simple = text.charAt(i) == '\\' ? "\"\\nrt".indexOf(text.charAt(i + 1)) : -1;
      if (simple >= 0) {
        out.append("\"\\\n\r\t".charAt(simple));
        i += 2;
      } else if (isHexEscape(text, i, 'x', 2)) {
        i = appendBytes(text, i, out);
      } else if (isHexEscape(text, i, 'u', 4)) {
        out.append((char) HexFormat.fromHexDigits(text, i + 2, i + 6));
        i += 6;
      } else {
        out.append(text.charAt(i++));
      }
    }
    return Text.isWellFormed(out.toString()) ? out.toString() : text;
  }

  /** Web servers write each byte beyond ASCII as an escape of its own. */
  private static int appendBytes(String text, int from, StringBuilder out) {
    ByteSink bytes = new ByteSink(16);
    int end = from;
    for (; isHexEscape(text, end, 'x', 2); end += 4) {
      bytes.put(HexFormat.fromHexDigits(text, end + 2, end + 4));
    }
    String decoded = new String(bytes.array(), 0, bytes.size(), UTF_8);
    boolean isText = decoded.chars().noneMatch(c -> c == 0xFFFD || (c < ' ' && c != '\t'));
    out.append(isText ? decoded : text.substring(from, end));
    return end;
  }

  private static boolean isHexEscape(String text, int at, char letter, int digits) {
    return at + 2 + digits <= text.length()
        && text.charAt(at) == '\\'
        && text.charAt(at + 1) == letter
        && text.substring(at + 2, at + 2 + digits).chars().allMatch(HexFormat::isHexDigit);
  }
}
