package io.refinery.connectors.delimited;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.contracts.Limits;
import io.refinery.engine.value.ByteSearch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the everyday record in one sweep: it is one line of valid text, and its only quotes stand
 * around whole cells. Any other is left to the {@link Tokenizer}.
 */
final class PlainLines {
  private static final byte QUOTE = '"';
  private static final int NOT_PLAIN = -1;

  private final Dialect dialect;
  private final byte delimiter;
  private int[] ends = new int[16];
  private int cells;

  private PlainLines(Dialect dialect) {
    this.dialect = dialect;
    delimiter = dialect.delimiterBytes()[0];
  }

  /** Null for a dialect that has no such records. */
  static @Nullable PlainLines of(Dialect dialect) {
    return dialect.delimiterBytes().length == 1
            && dialect.quote() == QUOTE
            && !dialect.escapes()
            && !dialect.spaced()
        ? new PlainLines(dialect)
        : null;
  }

  /** Takes the next record and its line break, or gives null and takes nothing. */
  @Nullable Cells next(ByteWindow in) {
    int length = cut(in);
    if (length == NOT_PLAIN) {
      return null;
    }
    Cells record = Cells.plain(in.copy(length), Arrays.copyOf(ends, cells), dialect);
    skip(in, length);
    return record;
  }

  /**
   * Takes the next record into the block, if it is a plain line that is certainly one of the rows,
   * with a cell for each column.
   */
  boolean nextInto(LineBlock block, ByteWindow in, Layout layout) {
    int length = cut(in);
    if (length == NOT_PLAIN
        || cells != block.width()
        || length < cells
        || length > LineBlock.BYTES
        || layout.mayPassOver(in.array(), in.start(), length)) {
      return false;
    }
    block.addPlain(in.array(), in.start(), ends);
    skip(in, length);
    return true;
  }

  private static void skip(ByteWindow in, int length) {
    int end = in.start() + length;
    in.advance(length + (in.array()[end] == '\r' && in.array()[end + 1] == '\n' ? 2 : 1));
  }

  /** Finds where the next record's cells end, and gives its length without the line break. */
  private int cut(ByteWindow in) {
    byte[] bytes = in.array();
    int start = in.start();
    // The bytes after a block are at hand too, to end a character or a line break.
    int lastBlock = start + Math.min(in.available(), Limits.RECORD_BYTES) - Long.SIZE - 4;
    int cells = 0;
    int cellStart = start;
    int checked = start;
    boolean quoted = false;
    for (int block = start; block <= lastBlock; block += Long.SIZE) {
      long marks = ByteSearch.marks(bytes, block, delimiter, QUOTE);
      for (; marks != 0; marks &= marks - 1) {
        int at = block + Long.numberOfTrailingZeros(marks);
        byte b = bytes[at];
        if (b == delimiter) {
          if (!quoted) {
            ends[cells++] = at - start;
            cellStart = at + 1;
            if (cells >= Limits.COLUMNS) {
              return NOT_PLAIN;
            } else if (cells == ends.length) {
              ends = Arrays.copyOf(ends, cells * 2);
            }
          }
        } else if (b == QUOTE) {
          if (quoted ? !endsCell(bytes[at + 1]) : at != cellStart) {
            return NOT_PLAIN;
          }
          quoted = !quoted;
        } else if (b < 0) {
          if (at >= checked) {
            checked = at + ByteSearch.characterLength(bytes, at);
            if (checked == at) {
              return NOT_PLAIN;
            }
          }
        } else if (ByteWindow.isLineBreak(b)) {
          if (quoted) {
            return NOT_PLAIN;
          }
          ends[cells++] = at - start;
          this.cells = cells;
          return at - start;
        }
      }
    }
    return NOT_PLAIN;
  }

  private boolean endsCell(byte b) {
    return b == delimiter || ByteWindow.isLineBreak(b);
  }
}
