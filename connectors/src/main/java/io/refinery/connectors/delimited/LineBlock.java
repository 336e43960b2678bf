package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.batch.TextVector;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.value.ByteSink;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Some hundred records that follow each other. The plain lines among them share one array, so they
 * cost no object each, and can be gone through column by column.
 */
final class LineBlock {
  /** It is full at so many bytes, and takes no longer line as a plain one. */
  static final int BYTES = 48 * 1024;

  private static final int MOST_ROWS = 512;
  private static final int MOST_CELLS = 16 * 1024;

  private final Layout layout;
  private final int width;
  private final ByteSink text = new ByteSink(BYTES + BYTES / 4);

  /** For each plain line, where each of its cells starts, and where one more would. */
  private final int[] starts;

  private final long[] positions;
  private final @Nullable Cells[] others;
  private int size;
  private int bytes;

  LineBlock(Layout layout) {
    this.layout = layout;
    width = layout.names().size();
    others = new Cells[Math.max(1, Math.min(MOST_ROWS, MOST_CELLS / width))];
    starts = new int[others.length * (width + 1)];
    positions = new long[others.length];
  }

  int width() {
    return width;
  }

  int size() {
    return size;
  }

  boolean isFull() {
    return size == others.length || bytes >= BYTES;
  }

  /** Adds one of the {@link PlainLines}, whose cells end so far from its start. */
  void addPlain(byte[] line, int start, int[] ends) {
    int first = size++ * (width + 1);
    int offset = text.size();
    starts[first] = offset;
    for (int cell = 0; cell < width; cell++) {
      starts[first + cell + 1] = offset + ends[cell] + 1;
    }
    text.put(line, start, start + ends[width - 1]);
    bytes += ends[width - 1];
  }

  /** Notes where the plain line that was just added starts in the file's text. */
  void locateLast(long position) {
    positions[size - 1] = position;
  }

  long position(int plainRow) {
    return positions[plainRow];
  }

  /** Adds a record of any other kind. */
  void add(Cells record) {
    others[size++] = record;
    bytes += record.bytes().length;
  }

  /** A record on its own, which does not keep the block alive. */
  Cells cells(int row) {
    Cells other = others[row];
    if (other != null) {
      return other;
    }
    int first = row * (width + 1);
    int[] ends = new int[width];
    for (int cell = 0; cell < width; cell++) {
      ends[cell] = starts[first + cell + 1] - 1 - starts[first];
    }
    byte[] line = Arrays.copyOfRange(text.array(), starts[first], starts[first + width] - 1);
    return Cells.plain(line, ends, layout.dialect());
  }

  boolean isPlain(int row) {
    return others[row] == null;
  }

  ByteSink text() {
    return text;
  }

  /** A column's cells in the plain lines, without their quotes. It is null in the others. */
  TextVector column(int column) {
    byte[] all = text.array();
    int[] from = new int[size];
    int[] to = new int[size];
    for (int row = 0, at = column; row < size; row++, at += width + 1) {
      int start = starts[at];
      int end = starts[at + 1] - 1;
      int quote = start < end && all[start] == '"' ? 1 : 0;
      from[row] = start < end ? start + quote : TextVector.NULL;
      to[row] = end - quote;
    }
    return new TextVector(text, from, to);
  }

  /** Whether all of a column's plain cells can stand as they are beside this delimiter. */
  boolean isBare(int column, int delimiter) {
    byte[] all = text.array();
    boolean bare = delimiter == layout.dialect().delimiterBytes()[0];
    for (int row = 0, at = column; bare && row < size; row++, at += width + 1) {
      bare = starts[at] >= starts[at + 1] - 1 || all[starts[at]] != '"';
    }
    return bare;
  }

  /** Copies neighbouring cells of a plain line, with the delimiters between them. */
  void copy(int row, int firstColumn, int lastColumn, ByteSink out) {
    int first = row * (width + 1);
    out.put(text.array(), starts[first + firstColumn], starts[first + lastColumn + 1] - 1);
  }

  /** Gives the records of these blocks one by one, and then null. */
  static Supplier<@Nullable Cells> recordsOf(List<LineBlock> blocks) {
    return new Supplier<@Nullable Cells>() {
      private int block;
      private int row;

      @Override
      public @Nullable Cells get() {
        for (; block < blocks.size() && row == blocks.get(block).size; block++) {
          row = 0;
        }
        return block == blocks.size() ? null : blocks.get(block).cells(row++);
      }
    };
  }

  /** Counts the cells of the records that fit the table, each in its column's tally. */
  void addTo(List<Tally> tallies) {
    boolean[] fits = new boolean[size];
    for (int row = 0; row < size; row++) {
      Cells other = others[row];
      fits[row] = other != null && other.fault() == null && layout.width().fits(other);
    }
    for (int column = 0; column < tallies.size(); column++) {
      addTo(tallies.get(column), column, fits);
    }
  }

  private void addTo(Tally tally, int column, boolean[] fits) {
    byte[] all = text.array();
    for (int row = 0, at = column; row < size; row++, at += width + 1) {
      Cells other = others[row];
      if (other == null) {
        addPlainCell(tally, all, starts[at], starts[at + 1] - 1);
      } else if (fits[row] && column < other.size()) {
        other.addTo(tally, column);
      }
    }
  }

  private static void addPlainCell(Tally tally, byte[] all, int start, int end) {
    if (start < end) {
      int quote = all[start] == '"' ? 1 : 0;
      if (end - start == 2 * quote || !tally.addIfObvious(all, start + quote, end - quote)) {
        tally.add(new String(all, start + quote, end - start - 2 * quote, UTF_8));
      }
    }
  }
}
