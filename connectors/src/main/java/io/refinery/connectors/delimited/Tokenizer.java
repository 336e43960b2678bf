package io.refinery.connectors.delimited;

import static io.refinery.connectors.file.ByteWindow.END;
import static io.refinery.connectors.file.ByteWindow.TOO_FAR;
import static io.refinery.connectors.file.ByteWindow.isLineBreak;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.Limits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts text into records and cells. It is our own because CSV libraries cannot go back to the line
 * after a quote that never closes, give a record as it came, or leave cells as bytes until needed.
 */
final class Tokenizer {
  private static final int LOOK_AHEAD = 2048;
  private static final String OPEN_QUOTE = "a quote opens and is never closed";
  private static final String AFTER_QUOTE =
      "text follows a closing quote; double a quote inside a cell, or set the option quote";

  private final ByteWindow in;
  private final Dialect dialect;
  private final byte[] delimiter;
  private final int quote;
  private final @Nullable PlainLines plainLines;
  private int[] ends = new int[64];
  private int cells;
  private int allBits;
  private int breaks;
  private long line = 1;
  private @Nullable String fault;

  Tokenizer(ByteWindow in, Dialect dialect) {
    this.in = in;
    this.dialect = dialect;
    delimiter = dialect.delimiterBytes();
    quote = dialect.quote();
    plainLines = PlainLines.of(dialect);
  }

  /** The line on which the next record starts, from 1. */
  long line() {
    return line;
  }

  /** Where the next record starts in the text. */
  long position() {
    return in.position();
  }

  Tokenizer skipTo(long firstLine) {
    while (line < firstLine && in.skipLine()) {
      line++;
    }
    return this;
  }

  /** The next record, or null at the end. */
  @Nullable Cells next() {
    Cells plain = plainLines == null ? null : plainLines.next(in);
    if (plain == null) {
      return nextOfAnyKind();
    }
    line++;
    return plain;
  }

  /** Takes the everyday rows that start before a position into a block, and gives their number. */
  int nextInto(LineBlock block, Layout layout, long before) {
    int taken = 0;
    while (plainLines != null && in.position() < before && !block.isFull()) {
      // Otherwise the line in which the bytes at hand end would go the long way.
      in.at(LOOK_AHEAD);
      long start = in.position();
      if (!plainLines.nextInto(block, in, layout)) {
        break;
      }
      block.locateLast(start);
      taken++;
    }
    line += taken;
    return taken;
  }

  @Nullable Cells nextOfAnyKind() {
    if (in.at(0) == END) {
      return null;
    }
    cells = 0;
    allBits = 0;
    fault = null;
    int end = cell(0);
    while (isDelimiter(end)) {
      end = cell(end + delimiter.length);
    }
    Cells record =
        in.at(end) == TOO_FAR
            ? new Cells(in.excerpt(), new int[1], dialect, ByteWindow.TOO_LONG)
            : take(end);
    in.advance(end);
    in.skipLine();
    line++;
    return record;
  }

  private Cells take(int end) {
    byte[] bytes = in.copy(end);
    if (fault == null && cells > Limits.COLUMNS) {
      fault = "it has more cells than the limit of " + Limits.COLUMNS;
    } else if (fault == null && allBits >= 0x80 && !Utf8.isValid(bytes)) {
      fault = "it holds bytes that are not text in the file's encoding; set the option encoding";
    }
    return new Cells(bytes, Arrays.copyOf(ends, cells), dialect, fault);
  }

  private int cell(int from) {
    int start = from;
    while (dialect.spaced() && in.at(start) == ' ') {
      start++;
    }
    int end = in.at(start) == quote ? quoted(start) : bare(start);
    if (cells == ends.length) {
      ends = Arrays.copyOf(ends, cells * 2);
    }
    if (cells <= Limits.COLUMNS) {
      ends[cells++] = end;
    }
    return end;
  }

  private int bare(int start) {
    int first = delimiter[0] & 0xFF;
    int bits = 0;
    for (int at = start; ; at++) {
      at = in.skipPlain(at, first, first);
      int b = in.at(at);
      if (b == first ? isDelimiter(at) : b <= '\r' && (b < 0 || isLineBreak(b))) {
        allBits |= bits;
        return at;
      }
      bits |= b;
    }
  }

  private int quoted(int start) {
    int close = closingQuote(start, dialect.escapes());
    int end = endAfter(close);
    int firstBreaks = breaks;
    if (end < 0 && !dialect.escapes() && in.at(close) == quote) {
      // The first lines of the file may have had no quote to escape.
      end = endAfter(closingQuote(start, true));
    }
    if (end >= 0) {
      line += breaks;
      return end;
    }
    boolean closesOnItsLine = in.at(close) == quote && firstBreaks == 0;
    if (closesOnItsLine && startsWithQuotedWord(start, close)) {
      return bare(start);
    }
    // Whatever quote was found further down belongs to another row.
    fault = closesOnItsLine ? AFTER_QUOTE : OPEN_QUOTE;
    return in.endOfLine(start);
  }

  /** Where the quote closes, or else where the text ends. It counts the line breaks on the way. */
  private int closingQuote(int start, boolean escapes) {
    int escape = escapes ? '\\' : quote;
    breaks = 0;
    int at = start + 1;
    for (int b = in.at(at); b >= 0 && (b != quote || in.at(at + 1) == quote); b = in.at(at)) {
      allBits |= b;
      breaks += b == '\n' || (b == '\r' && in.at(at + 1) != '\n') ? 1 : 0;
      boolean pair =
          b == quote || (b == escape && (in.at(at + 1) == quote || in.at(at + 1) == escape));
      at = in.skipPlain(at + (pair ? 2 : 1), quote, escape);
    }
    return at;
  }

  /** Where the cell ends after a closing quote and any white space, or -1 if it does not. */
  private int endAfter(int close) {
    if (in.at(close) != quote) {
      return -1;
    }
    for (int at = close + 1; ; at++) {
      if (in.at(at) < 0 || isLineBreak(in.at(at)) || isDelimiter(at)) {
        return at;
      } else if (!isPadding(in.at(at))) {
        return -1;
      }
    }
  }

  /** As in {@code "Gamma" Ltd}, where the quotes are in pairs and are part of the value. */
  private boolean startsWithQuotedWord(int start, int close) {
    int end = bare(start);
    int quotes = 0;
    int last = start;
    for (int at = start; at < end; at++) {
      quotes += in.at(at) == quote ? 1 : 0;
      last = isPadding(in.at(at)) ? last : at;
    }
    return end > close && close > start + 1 && quotes % 2 == 0 && in.at(last) != quote;
  }

  static boolean isPadding(int b) {
    return b == ' ' || b == '\t';
  }

  private boolean isDelimiter(int at) {
    for (int i = 0; i < delimiter.length; i++) {
      if (in.at(at + i) != (delimiter[i] & 0xFF)) {
        return false;
      }
    }
    return true;
  }
}
