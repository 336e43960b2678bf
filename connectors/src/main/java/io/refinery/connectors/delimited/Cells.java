package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.value.ByteSearch;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ScalarSink;
import io.refinery.engine.value.Text;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record's bytes and where its cells end. A cell becomes text only when it is asked for. */
final class Cells {
  private final byte[] bytes;
  private final int[] ends;
  private final Dialect dialect;
  private final @Nullable String fault;

  private final int delimiterLength;

  /** Whether it is one of {@link PlainLines}. */
  private final boolean plain;

  Cells(byte[] bytes, int[] ends, Dialect dialect, @Nullable String fault) {
    this(bytes, ends, dialect, fault, false);
  }

  private Cells(byte[] bytes, int[] ends, Dialect dialect, @Nullable String fault, boolean plain) {
    this.bytes = bytes;
    this.ends = ends;
    this.dialect = dialect;
    this.fault = fault;
    this.plain = plain;
    delimiterLength = dialect.delimiterBytes().length;
  }

  static Cells plain(byte[] bytes, int[] ends, Dialect dialect) {
    return new Cells(bytes, ends, dialect, null, true);
  }

  byte[] bytes() {
    return bytes;
  }

  int size() {
    return ends.length;
  }

  /** Why the record cannot be read, if it cannot. */
  @Nullable String fault() {
    return fault;
  }

  Dialect dialect() {
    return dialect;
  }

  /** The cell without its quotes, or null where nothing stands. */
  @Nullable String text(int cell) {
    if (cell >= ends.length) {
      return null;
    }
    int start = start(cell);
    if (start == ends[cell]) {
      return null;
    }
    int close = bytes[start] == dialect.quote() ? closingQuote(start, ends[cell]) : start;
    if (close == start) {
      return decode(start, ends[cell]);
    }
    String inner = decode(start + 1, close);
    return plain ? inner : unescaped(inner);
  }

  /** Where the quote closes, before any white space. The start, if the cell ends otherwise. */
  private int closingQuote(int start, int end) {
    int last = end - 1;
    while (Tokenizer.isPadding(bytes[last])) {
      last--;
    }
    return bytes[last] == dialect.quote() ? last : start;
  }

  private String unescaped(String inner) {
    if (inner.indexOf(dialect.quote()) < 0 && !dialect.escapes()) {
      return inner;
    }
    String quote = dialect.quoteText();
    if (!dialect.escapes() && !hasLoneQuote(inner)) {
      return inner.replace(quote + quote, quote);
    }
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < inner.length(); at++) {
      char c = inner.charAt(at);
      char next = at + 1 < inner.length() ? inner.charAt(at + 1) : ' ';
      boolean escape =
          c == '\\' ? next == '\\' || next == dialect.quote() : c == dialect.quote() && next == c;
      text.append(escape ? inner.charAt(++at) : c);
    }
    return text.toString();
  }

  private boolean hasLoneQuote(String inner) {
    String quote = dialect.quoteText();
    return inner.contains("\\") && inner.replace(quote + quote, "").contains(quote);
  }

  boolean isQuoted(int cell) {
    int start = start(cell);
    return start < ends[cell]
        && bytes[start] == dialect.quote()
        && closingQuote(start, ends[cell]) > start;
  }

  boolean hasQuoted() {
    return fault == null && IntStream.range(0, size()).anyMatch(this::isQuoted);
  }

  /** Whether a cell escapes a quote with a backslash, though the dialect does not. */
  boolean hasUndeclaredEscape() {
    return !plain
        && !dialect.escapes()
        && IntStream.range(0, size())
            .filter(this::isQuoted)
            .anyMatch(
                cell ->
                    hasLoneQuote(decode(start(cell) + 1, closingQuote(start(cell), ends[cell]))));
  }

  /** Counts the cell in its column's tally, as bytes where that spares decoding it. */
  void addTo(Tally tally, int cell) {
    int start = start(cell);
    int end = ends[cell];
    if (start == end) {
      return;
    }
    boolean counted =
        bytes[start] == dialect.quote()
            ? plain && end - start > 2 && tally.addIfObvious(bytes, start + 1, end - 1)
            : tally.addIfObvious(bytes, start, end);
    if (!counted) {
      tally.add(Objects.requireNonNull(text(cell)));
    }
  }

  /** The cell's text without white space around it, for judging what kind of line this is. */
  String stripped(int cell) {
    String text = text(cell);
    return text == null ? "" : Text.strip(text);
  }

  /** Whether no cell from this one on shows anything. */
  boolean isBlankFrom(int first) {
    for (int cell = first; cell < size(); cell++) {
      if (!stripped(cell).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** Whether it starts as a comment does, and not as {@code #1} or {@code #fff}. */
  boolean isComment() {
    if (bytes.length > 2 && bytes[1] == '#' && bytes[0] == dialect.quote()) {
      // As a spreadsheet saves one.
      return bytes[2] == ' ' && size() > 1 && isBlankFrom(1);
    } else if (bytes.length == 0 || (bytes[0] != '#' && bytes[0] != '/')) {
      return false;
    }
    int second = bytes.length > 1 ? bytes[1] : ' ';
    return second == bytes[0] || (bytes[0] == '#' && second == ' ');
  }

  /** Files that are strung together each bring their header, after their byte order mark. */
  boolean repeats(Cells header) {
    int mark = bytes.length > 3 && bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB ? 3 : 0;
    return Arrays.equals(bytes, mark, bytes.length, header.bytes, 0, header.bytes.length);
  }

  /** Whether it is the line of dashes that database consoles draw under these names. */
  boolean underlines(Cells names) {
    for (byte each : bytes) {
      if ("-+|,;:\t \"".indexOf(each) < 0) {
        return false;
      }
    }
    return names.size() > 1 && holds(size() == names.size() ? "---" : "-+-");
  }

  /** Whether these ASCII signs stand anywhere in it. */
  boolean holds(String signs) {
    return new String(bytes, ISO_8859_1).contains(signs);
  }

  /**
   * Above 0 if spaces follow its delimiters, below 0 if some value follows one directly, and 0 if
   * it has only empty and quoted cells to tell by.
   */
  int spacing() {
    int spaced = 0;
    for (int cell = 1; cell < size(); cell++) {
      int start = ends[cell - 1] + delimiterLength;
      if (start < ends[cell] && bytes[start] == ' ') {
        spaced += stripped(cell).isEmpty() ? 0 : 1;
      } else if (start < ends[cell] && bytes[start] != dialect.quote()) {
        return -1;
      }
    }
    return spaced;
  }

  /** Whether the line has only delimiters, or only white space. */
  boolean isBlank() {
    if (fault != null) {
      return false;
    }
    return size() == 1
        ? new String(bytes, UTF_8).isBlank()
        : bytes.length == (size() - 1) * delimiterLength || (dialect.spaced() && isEmpty());
  }

  private boolean isEmpty() {
    return IntStream.range(0, size()).allMatch(cell -> start(cell) == ends[cell]);
  }

  /** Whether a cell is known to need no quotes beside this delimiter, without a look inside. */
  boolean isBare(int cell, int delimiter) {
    if (cell >= ends.length) {
      return false;
    }
    int start = start(cell);
    return plain
        && delimiter == dialect.delimiterBytes()[0]
        && (start == ends[cell] || bytes[start] != '"');
  }

  /** Copies neighbouring cells as they stand, with the delimiters between them. */
  void copy(int first, int last, ByteSink out) {
    out.put(bytes, start(first), ends[last]);
  }

  /** Copies a cell as it stands, if that needs no quotes beside this delimiter. */
  boolean copyBare(int cell, int delimiter, ByteSink out) {
    if (cell >= ends.length) {
      return true;
    }
    int start = start(cell);
    if (start < ends[cell] && bytes[start] == dialect.quote()) {
      return false;
    }
    for (int at = start;
        (at = ByteSearch.skipPlain(bytes, at, ends[cell], delimiter, '"')) < ends[cell];
        at++) {
      if (bytes[at] == delimiter || bytes[at] == '"') {
        return false;
      }
    }
    out.put(bytes, start, ends[cell]);
    return true;
  }

  /** Gives a sink the value of a cell that is not empty and needs no unescaping, if it can. */
  boolean readInto(int cell, TypedColumn column, ScalarSink sink) {
    if (cell >= ends.length) {
      return false;
    }
    int start = start(cell);
    int end = ends[cell];
    if (start == end) {
      return false;
    }
    int quotes = bytes[start] == dialect.quote() ? 1 : 0;
    return (plain || quotes == 0) && column.readInto(bytes, start + quotes, end - quotes, sink);
  }

  private String decode(int from, int to) {
    return ByteSearch.skipPlain(bytes, from, to, 0, 0) == to
        ? Text.ofAscii(bytes, from, to)
        : new String(bytes, from, to - from, UTF_8);
  }

  private int start(int cell) {
    int start = cell == 0 ? 0 : ends[cell - 1] + delimiterLength;
    while (!plain && dialect.spaced() && start < ends[cell] && bytes[start] == ' ') {
      start++;
    }
    return start;
  }
}
