package io.refinery.connectors.delimited;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What some of a file's lines hold. It starts at a record, and ends after a row or at the end. */
final class Stretch {
  private static final int MOST_FOOTER_RECORDS = 100;
  private static final Pattern RULE = Pattern.compile("[-_=*]{4,}");

  private final Layout layout;
  private final boolean findsFooter;
  final List<Tally> tallies;
  final List<Cells> footer = new ArrayList<>();
  final long start;
  long end;

  /** The place after the last row, and the lines and records up to there. */
  long endOfRows;

  long lines;
  long records;
  long emptyRows;
  @Nullable Cells lastRow;

  Stretch(Layout layout, List<Tally> columns, boolean findsFooter, long start) {
    this.layout = layout;
    this.findsFooter = findsFooter;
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
    for (end = start; endOfRows < goal; end = tokenizer.position()) {
      if (end >= limit) {
        return false;
      }
      Cells cells = tokenizer.next();
      if (cells == null) {
        break;
      }
      boolean blank = isBlank(cells, tallies.size());
      met += blank && tallies.size() > 1 ? 0 : 1;
      if (blank) {
        emptyRows += cells.size() > 1 ? 1 : 0;
      } else if (findsFooter && isFooter(cells, afterBlank)) {
        footer.add(cells);
      } else {
        if (!footer.isEmpty()) {
          footer.forEach(this::add);
          footer.clear();
        }
        add(cells);
        endOfRows = tokenizer.position();
        lines = tokenizer.line() - 1;
        records = met;
      }
      afterBlank = blank;
    }
    return true;
  }

  /** In a file of one column, white space alone is a value. */
  private static boolean isBlank(Cells cells, int width) {
    return width == 1 ? cells.bytes().length == 0 : cells.isBlank();
  }

  /** A footer starts after a blank line or with a rule, and no line of it could be a row. */
  private boolean isFooter(Cells cells, boolean afterBlank) {
    boolean narrow = cells.size() < tallies.size();
    if (tallies.size() == 1
        || footer.size() == MOST_FOOTER_RECORDS
        || (footer.isEmpty() && !afterBlank && !narrow)) {
      return false;
    }
    boolean words = Sample.family(cells, 0) == Type.STRING;
    boolean misfit = layout.firstFamily() != Type.STRING;
    if (footer.isEmpty() && !afterBlank) {
      return RULE.matcher(cells.stripped(0)).matches() && cells.filled() == 1;
    } else if (narrow) {
      return words ? cells.filled() == 1 || misfit : !footer.isEmpty() && cells.size() == 1;
    }
    return words && misfit && cells.filled() == 1;
  }

  private void add(Cells cells) {
    if (cells.fault() == null && cells.size() == tallies.size()) {
      lastRow = cells;
      for (int column = 0; column < cells.size(); column++) {
        cells.addTo(tallies.get(column), column);
      }
    }
  }
}
