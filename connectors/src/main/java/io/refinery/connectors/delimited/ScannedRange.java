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

  private final Layout layout;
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

  /** How often blank lines stand between two records. */
  long gaps;

  /** The records that do not have the table's width, and how many cells the last of them has. */
  long misfits;

  int misfitCells;

  /** Whether a row has cells where the first rows all left them out. */
  boolean hasFullerRows;

  /** The first line, and then the header, of another table; their numbers count from here. */
  List<Line> otherTable = List.of();

  private final Cells[] recent = new Cells[RECENT];
  private final long[] recentLines = new long[RECENT];
  private final long[] recentStarts = new long[RECENT];
  private final boolean[] recentGaps = new boolean[RECENT];
  private long kept;
  private long keptFrom;

  /** The first line after a gap, for as long as what follows it may be another table's top. */
  private @Nullable Line opening;

  private @Nullable Line names;

  ScannedRange(Layout layout, List<Tally> columns, boolean findsEnd, long start) {
    this.layout = layout;
    this.findsEnd = findsEnd;
    this.start = start;
    tallies = columns.stream().map(Tally::fresh).toList();
    endOfRows = start;
  }

  /**
   * Reads up to the first row that ends at or past the goal, and says whether it got there, or to
   * the end of the text, before the limit.
   */
  boolean read(Tokenizer tokenizer, long goal, long limit) {
    boolean afterBlank = false;
    long met = 0;
    // In a file with a blank line after each row, no blank line starts anything.
    long spaced = 0;
    for (end = start; endOfRows < goal || opening != null; end = tokenizer.position()) {
      if (end >= limit) {
        return false;
      }
      long line = tokenizer.line();
      Cells cells = tokenizer.next();
      if (cells == null) {
        break;
      } else if (isBlank(cells, tallies.size())) {
        met += tallies.size() > 1 ? 0 : 1;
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
    if (!otherTable.isEmpty() || tallies.size() == 1) {
      return;
    } else if (first != null && header != null) {
      otherTable = layout.body().isLeftBy(header, line) ? List.of(first, header) : otherTable;
      first = null;
    }
    first = first == null && line.afterBlank() ? line : first;
    names = line.filled() > 1 ? line : null;
    boolean row =
        names != null
            && line.size() == tallies.size()
            && layout.body().fitAsNames(line).unlike() == 0;
    boolean far = first != null && line.number() - first.number() > LONGEST_TOP;
    opening = otherTable.isEmpty() && !row && !far ? first : null;
  }

  private void add(Cells cells) {
    if (cells.fault() != null) {
      return;
    } else if (cells.size() != tallies.size() && !layout.width().fits(cells)) {
      misfits++;
      misfitCells = cells.size();
      return;
    }
    int least = layout.width().least();
    hasFullerRows |= least < layout.named() && !cells.isBlankFrom(least);
    for (int column = Math.min(cells.size(), tallies.size()) - 1; column >= 0; column--) {
      cells.addTo(tallies.get(column), column);
    }
  }

  private void keep(Cells cells, long line, boolean afterBlank) {
    if (cells.bytes().length > LONGEST_NOTE) {
      keptFrom = ++kept;
      return;
    }
    int slot = (int) (kept++ & (RECENT - 1));
    recent[slot] = cells;
    recentLines[slot] = line;
    recentStarts[slot] = end;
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
              recent[slot],
              firstLine + recentLines[slot] - 1,
              recentStarts[slot],
              recentGaps[slot]));
    }
    return last;
  }
}
