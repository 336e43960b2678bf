package io.refinery.connectors.delimited;

import io.refinery.engine.inference.Tally;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What some of a file's lines hold. It starts at a record, and ends after a row or at the end. */
final class ScannedRange {
  /** How many records a footer can have. A power of two. */
  static final int RECENT = 128;

  /** A longer record is a row, and is not kept. */
  private static final int LONGEST_NOTE = 64 * 1024;

  /** How many lines of titles may stand above another table. */
  private static final int LONGEST_TOP = 20;

  /** More are made only of tiny or faulty rows, and would take far more memory than their text. */
  private static final int MOST_BLOCKS_KEPT = 48;

  private final Layout layout;
  private final int width;
  private final boolean findsEnd;
  final List<Tally> tallies;
  final long start;
  long end;

  /** The place after the last record, and the lines and records up to there. */
  long endOfRows;

  long lines;
  long records;
  long emptyRows;
  long passedOver;

  /** The records that cannot be read, which is what bytes of another encoding lead to. */
  long faults;

  /** How often blank lines stand between two records. */
  long gaps;

  /** The records that do not have the table's width, and how many cells the last of them has. */
  long misfits;

  int misfitCells;

  /** Whether a row has cells where the first rows all left them out. */
  boolean hasFullerRows;

  /** The first line, and then the header, of another table; their numbers count from here. */
  List<Line> otherTable = List.of();

  private LineBlock block;
  private @Nullable List<LineBlock> blocks;

  private final LineBlock[] recent = new LineBlock[RECENT];
  private final int[] recentRows = new int[RECENT];
  private final long[] recentLines = new long[RECENT];
  private final long[] recentStarts = new long[RECENT];
  private final boolean[] recentGaps = new boolean[RECENT];
  private long kept;
  private long keptFrom;

  /** The first line after a gap, for as long as what follows it may be another table's top. */
  private @Nullable Line opening;

  private @Nullable Line names;

  /** Given no columns, it tallies nothing. */
  ScannedRange(Layout layout, List<Tally> columns, boolean findsEnd, long start) {
    width = layout.names().size();
    block = new LineBlock(layout);
    this.layout = layout;
    this.findsEnd = findsEnd;
    this.start = start;
    tallies = columns.stream().map(Tally::fresh).toList();
    endOfRows = start;
  }

  /** Has it keep the records that it reads. The blank lines of a single column are none. */
  ScannedRange keepingRows() {
    blocks = width > 1 ? new ArrayList<>() : null;
    return this;
  }

  /** Gives up its records, or null if it has not kept them all. */
  @Nullable List<LineBlock> takeRows() {
    List<LineBlock> rows = blocks;
    blocks = null;
    return rows;
  }

  /**
   * Reads up to the first row that ends at or past the goal, and says whether it got there, or to
   * the end of the text, before the limit.
   */
  boolean read(Tokenizer tokenizer, long goal, long limit) {
    boolean whole = readRecords(tokenizer, goal, limit);
    closeBlock();
    return whole;
  }

  private boolean readRecords(Tokenizer tokenizer, long goal, long limit) {
    boolean rowsAreFull = layout.width().least() >= layout.named();
    boolean afterBlank = false;
    long met = 0;
    // In a file with a blank line after each row, no blank line starts anything.
    long spaced = 0;
    for (end = start; endOfRows < goal || opening != null; end = tokenizer.position()) {
      if (end >= limit) {
        return false;
      }
      if (block.isFull()) {
        closeBlock();
        block = new LineBlock(layout);
      }
      long line = tokenizer.line();
      int plain =
          rowsAreFull && !afterBlank && opening == null
              ? tokenizer.nextInto(block, layout, Math.min(goal, limit))
              : 0;
      if (plain > 0) {
        keepPlain(plain, line);
        spaced = 0;
        endOfRows = tokenizer.position();
        lines = tokenizer.line() - 1;
        met += plain;
        records = met;
        continue;
      }
      Cells cells = tokenizer.next();
      faults += cells != null && cells.fault() != null ? 1 : 0;
      if (cells == null) {
        break;
      } else if (isBlank(cells, width)) {
        met += width > 1 ? 0 : 1;
        emptyRows += cells.size() > 1 ? 1 : 0;
        afterBlank = true;
      } else if (layout.passesOver(cells)) {
        if (opening != null && !cells.isComment()) {
          // The same header under a title of its own.
          otherTable = List.of(opening, new Line(cells, line, end, afterBlank));
          opening = null;
          names = null;
        }
        passedOver++;
        afterBlank &= cells.isComment();
      } else {
        spaced = afterBlank ? spaced + 1 : 0;
        if (findsEnd && (opening != null || (afterBlank && spaced < LONGEST_TOP))) {
          watchForTable(new Line(cells, line, end, afterBlank));
        }
        add(cells);
        keep(cells, line, afterBlank);
        gaps += afterBlank ? 1 : 0;
        afterBlank = false;
        endOfRows = tokenizer.position();
        lines = tokenizer.line() - 1;
        records = ++met;
      }
    }
    return true;
  }

  /** In a file of one column, white space alone is a value. */
  private static boolean isBlank(Cells cells, int width) {
    return width == 1 ? cells.bytes().length == 0 : cells.isBlank();
  }

  private void watchForTable(Line line) {
    Line first = opening;
    Line header = names;
    if (!otherTable.isEmpty() || width == 1) {
      return;
    } else if (first != null && header != null) {
      otherTable = layout.body().isLeftBy(header, line) ? List.of(first, header) : otherTable;
      first = null;
    }
    first = first == null && line.afterBlank() ? line : first;
    names = line.filled() > 1 ? line : null;
    boolean row =
        names != null && line.size() == width && layout.body().fitAsNames(line).unlike() == 0;
    boolean far = first != null && line.number() - first.number() > LONGEST_TOP;
    opening = otherTable.isEmpty() && !row && !far ? first : null;
  }

  private void add(Cells cells) {
    block.add(cells);
    if (cells.fault() != null) {
      return;
    } else if (cells.size() != width && !layout.width().fits(cells)) {
      misfits++;
      misfitCells = cells.size();
      return;
    }
    int least = layout.width().least();
    hasFullerRows |= least < layout.named() && !cells.isBlankFrom(least);
  }

  private void closeBlock() {
    block.addTo(tallies);
    if (blocks != null && blocks.size() == MOST_BLOCKS_KEPT) {
      blocks = null;
    } else if (blocks != null && block.size() > 0) {
      blocks.add(block);
    }
  }

  private void keep(Cells cells, long line, boolean afterBlank) {
    if (cells.bytes().length > LONGEST_NOTE) {
      keptFrom = ++kept;
    } else {
      keep(block.size() - 1, line, end, afterBlank);
    }
  }

  private void keepPlain(int count, long firstLine) {
    int first = block.size() - count;
    int skipped = Math.max(0, count - RECENT);
    kept += skipped;
    for (int each = skipped; each < count; each++) {
      keep(first + each, firstLine + each, block.position(first + each), false);
    }
  }

  private void keep(int row, long line, long position, boolean afterBlank) {
    int slot = (int) (kept++ & (RECENT - 1));
    recent[slot] = block;
    recentRows[slot] = row;
    recentLines[slot] = line;
    recentStarts[slot] = position;
    recentGaps[slot] = afterBlank;
  }

  /** Whether {@link #lastLines} gives all of its records. */
  boolean keptAll() {
    return keptFrom == 0 && kept <= RECENT;
  }

  /** Its last records, given the number of its first line. */
  List<Line> lastLines(long firstLine) {
    List<Line> last = new ArrayList<>();
    for (long each = Math.max(keptFrom, kept - RECENT); each < kept; each++) {
      int slot = (int) (each & (RECENT - 1));
      last.add(
          new Line(
              recent[slot].cells(recentRows[slot]),
              firstLine + recentLines[slot] - 1,
              recentStarts[slot],
              recentGaps[slot]));
    }
    return last;
  }
}
