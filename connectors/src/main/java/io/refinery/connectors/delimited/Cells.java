package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.inference.Tally;
import io.refinery.engine.value.ByteSearch;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Text;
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

  /** The cell without its quotes, or null where nothing stands. */
  @Nullable String text(int cell) {
    int start = start(cell);
    int length = ends[cell] - start;
    if (length == 0) {
      return null;
    } else if (bytes[start] != dialect.quote() || length == 1) {
      return decode(start, ends[cell]);
    }
    String inner = decode(start + 1, ends[cell] - 1);
    if (plain || inner.indexOf(dialect.quote()) < 0) {
      return inner;
    }
    String quote = Character.toString(dialect.quote());
    return inner.replace(quote + quote, quote);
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
    String text = cell < size() ? text(cell) : null;
    return text == null ? "" : Text.strip(text);
  }

  /** How many cells show anything. */
  int filled() {
    return (int) IntStream.range(0, size()).filter(cell -> !stripped(cell).isEmpty()).count();
  }

  /** Whether the line has only delimiters, or only white space. */
  boolean isBlank() {
    if (fault != null) {
      return false;
    }
    return size() == 1
        ? new String(bytes, UTF_8).isBlank()
        : bytes.length == (size() - 1) * delimiterLength;
  }

  /** Whether a cell is known to need no quotes beside this delimiter, without a look inside. */
  boolean isBare(int cell, int delimiter) {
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

  /** Copies a cell that is neither empty nor in quotes. */
  boolean copyUnquoted(int cell, ByteSink out) {
    int start = start(cell);
    boolean unquoted = start < ends[cell] && bytes[start] != dialect.quote();
    if (unquoted) {
      out.put(bytes, start, ends[cell]);
    }
    return unquoted;
  }

  private String decode(int from, int to) {
    return ByteSearch.skipPlain(bytes, from, to, 0, 0) == to
        ? Text.ofAscii(bytes, from, to)
        : new String(bytes, from, to - from, UTF_8);
  }

  private int start(int cell) {
    return cell == 0 ? 0 : ends[cell - 1] + delimiterLength;
  }
}
