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

  private final Dialect dialect;
  private final byte delimiter;
  private int[] ends = new int[16];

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
              return null;
            } else if (cells == ends.length) {
              ends = Arrays.copyOf(ends, cells * 2);
            }
          }
        } else if (b == QUOTE) {
          if (quoted ? !endsCell(bytes[at + 1]) : at != cellStart) {
            return null;
          }
          quoted = !quoted;
        } else if (b < 0) {
          if (at >= checked) {
            checked = at + ByteSearch.characterLength(bytes, at);
            if (checked == at) {
              return null;
            }
          }
        } else if (ByteWindow.isLineBreak(b)) {
          if (quoted) {
            return null;
          }
          ends[cells++] = at - start;
          Cells record = Cells.plain(in.copy(at - start), Arrays.copyOf(ends, cells), dialect);
          in.advance(at - start + (b == '\r' && bytes[at + 1] == '\n' ? 2 : 1));
          return record;
        }
      }
    }
    return null;
  }

  private boolean endsCell(byte b) {
    return b == delimiter || ByteWindow.isLineBreak(b);
  }
}
