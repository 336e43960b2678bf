package io.refinery.connectors.delimited;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the rows of a table are like, against which any line can be held. */
final class RowPattern {
  private static final int MOST_ROWS = 100;
  private static final int MOST_CELLS = 20_000;
  private static final int MOST_NAMING_LINES = 4;

  /** Text in a column that has other stray texts says little. */
  private static final double WEAK = 0.3;

  /**
   * How a line compares with the rows.
   *
   * @param like its cells that are of their column's type, where that is not text
   * @param unlike the weight of those that are not, with 1 for a sure one
   * @param holes its empty cells in columns that nearly all rows fill
   */
  record Fit(int like, double unlike, int holes) {
    boolean isData() {
      return like > 0 && unlike == 0;
    }

    boolean isNames() {
      return like == 0 && unlike > 0;
    }
  }

  private final int width;
  private final List<Line> rows;
  private final int usualFill;
  private final List<Map<CellKind, Integer>> counts = new ArrayList<>();
  private final int[] years;
  private final CellKind[] kinds;

  /** Learns from lines among which there may be titles and a header. */
  RowPattern(List<Line> lines) {
    width = Sample.usualWidth(lines);
    List<Line> usual =
        lines.stream()
            .filter(line -> line.size() == width && line.cells().fault() == null)
            .filter(line -> !line.isComment())
            .limit(Math.max(MOST_NAMING_LINES * 2, Math.min(MOST_ROWS, MOST_CELLS / width)))
            .toList();
    usualFill = usualFill(usual);
    rows = rowsAmong(usual);
    years = new int[width];
    kinds = new CellKind[width];
    for (int column = 0; column < width; column++) {
      counts.add(new EnumMap<>(CellKind.class));
      for (Line row : rows) {
        counts.get(column).merge(row.kind(column), 1, Integer::sum);
        years[column] += row.isYear(column) ? 1 : 0;
      }
      kinds[column] = commonest(column);
    }
  }

  /** The fill of the line that holds the middle cell, on which titles and notes have little say. */
  private static int usualFill(List<Line> lines) {
    int[] fills = new int[lines.size()];
    Arrays.setAll(fills, index -> lines.get(index).filled());
    Arrays.sort(fills);
    int left = Arrays.stream(fills).sum() / 2;
    for (int fill : fills) {
      left -= fill;
      if (left < 0) {
        return Math.max(1, fill);
      }
    }
    return 1;
  }

  /** The lines from the first with values on, which is left out too as it may be the header. */
  private List<Line> rowsAmong(List<Line> lines) {
    List<Line> full = lines.stream().filter(line -> line.filled() * 2 > usualFill).toList();
    int first = 0;
    while (first < full.size() && (!full.get(first).hasValues() || full.get(first).hasLabel())) {
      first++;
    }
    if (first == full.size() || first > MOST_NAMING_LINES) {
      return full.subList(Math.min(1, full.size()), full.size());
    }
    boolean more = first + 1 < full.size() && full.get(first + 1).hasValues();
    return full.subList(first == 0 && more ? 1 : first, full.size());
  }

  private CellKind commonest(int column) {
    CellKind best = CellKind.TEXT;
    int most = Math.max(rows.size() > 3 ? 2 : 1, count(column, CellKind.TEXT));
    for (CellKind kind : CellKind.values()) {
      if (kind.isTyped() && kind == kind.family() && ofFamily(column, kind) >= most) {
        best = kind;
        most = ofFamily(column, kind);
      }
    }
    return best;
  }

  private int count(int column, CellKind kind) {
    return counts.get(column).getOrDefault(kind, 0);
  }

  private int ofFamily(int column, CellKind family) {
    return count(column, family) + (family == CellKind.NUMBER ? count(column, CellKind.AMOUNT) : 0);
  }

  /** How many cells the rows have. */
  int width() {
    return width;
  }

  /** How many of them show anything, as a rule. */
  int usualFill() {
    return usualFill;
  }

  boolean isTyped(int column) {
    return column < width && kinds[column] != CellKind.TEXT;
  }

  boolean hasTypes() {
    return Arrays.stream(kinds).anyMatch(kind -> kind != CellKind.TEXT);
  }

  boolean isAlwaysFilled(int column) {
    return column < width && !rows.isEmpty() && count(column, CellKind.EMPTY) * 10 <= rows.size();
  }

  /** Whether the typed columns that a line fills are of one type without exception. */
  boolean isSure(Line line) {
    return IntStream.range(0, width)
        .filter(column -> isTyped(column) && line.has(column))
        .allMatch(
            column -> {
              int own = ofFamily(column, kinds[column]);
              int missing = count(column, CellKind.EMPTY) + count(column, CellKind.MISSING);
              // A total or a note may be among the rows.
              return own > 1 && (rows.size() - own - missing) * 10 <= own;
            });
  }

  boolean isMostlyEmpty(int column) {
    return column < width && count(column, CellKind.EMPTY) * 2 > rows.size();
  }

  /** Whether no row shows anything from this column on. */
  boolean isBlankFrom(int column) {
    return !rows.isEmpty() && rows.stream().allMatch(row -> row.reach() <= column);
  }

  Fit fit(Line line) {
    int like = 0;
    double unlike = 0;
    int holes = 0;
    for (int column = 0; column < width; column++) {
      CellKind own = line.kind(column);
      if (own == CellKind.EMPTY) {
        holes += isAlwaysFilled(column) ? 1 : 0;
      } else if (own != CellKind.MISSING && isTyped(column)) {
        if (own.family() != kinds[column]) {
          unlike += count(column, own) > 1 ? WEAK : 1;
        } else if (own != CellKind.AMOUNT || count(column, own) > 0) {
          like++;
        }
      }
    }
    return new Fit(like, unlike, holes);
  }

  /**
   * The same for a line that may be a header, whose numbers may be years or the steps of a scale.
   */
  Fit fitAsNames(Line line) {
    Fit fit = fit(line);
    if (fit.like == 0) {
      return fit;
    }
    int years = 0;
    int near = 0;
    for (int column = 0; column < width; column++) {
      if (kinds[column] == CellKind.NUMBER && line.isYear(column) && !holdsYears(column)) {
        years++;
        near += this.years[column] > 0 ? 1 : 0;
      }
    }
    if (years == fit.like) {
      // One year above amounts that are sometimes alike may be just another amount.
      return years == 1 && near == 1 && fit.unlike == 0
          ? new Fit(1, 1, fit.holes)
          : new Fit(0, fit.unlike + years, fit.holes);
    }
    return isScale(line, fit) ? new Fit(0, fit.unlike + 1, fit.holes) : fit;
  }

  private boolean holdsYears(int column) {
    return years[column] * 2 > count(column, CellKind.NUMBER);
  }

  /**
   * Whether its values rise in even steps, as {@code 0,1,2} do, and those of no row below it do.
   */
  private boolean isScale(Line line, Fit fit) {
    int steps = evenSteps(line);
    boolean named = fit.unlike > 0 || (!line.has(0) && isAlwaysFilled(0));
    boolean ofYears = IntStream.range(0, width).filter(line::isYear).count() == steps;
    return steps == fit.like
        && steps >= (named ? 2 : ofYears ? 3 : 5)
        && rows.size() > 1
        && rows.stream().noneMatch(row -> !row.equals(line) && evenSteps(row) > 2);
  }

  /** How many numbers a line has, if they rise in even steps, and otherwise 0. */
  private static int evenSteps(Line line) {
    int count = 0;
    double last = 0;
    double step = 0;
    for (int cell = 0; cell < line.size(); cell++) {
      if (line.kind(cell) == CellKind.NUMBER) {
        double number = Totals.number(line.text(cell), false);
        step = count == 1 ? number - last : step;
        if (count > 0 && !(step > 0 && Math.abs(number - last - step) < step / 100)) {
          return 0;
        }
        last = number;
        count++;
      }
    }
    return count;
  }

  /** How many of a line's texts recur in their columns, as names hardly ever do. */
  int recurring(Line line) {
    int recurring = 0;
    for (int column = 0; column < width; column++) {
      int same = 0;
      for (int row = 0; row < rows.size() && line.kind(column) == CellKind.TEXT; row++) {
        Line other = rows.get(row);
        same +=
            other.text(column).equals(line.text(column))
                    && !Arrays.equals(other.cells().bytes(), line.cells().bytes())
                ? 1
                : 0;
      }
      recurring += same > 1 ? 1 : 0;
    }
    return recurring;
  }

  /** Whether a line below a blank one, and the next, start another table. */
  boolean isLeftBy(Line first, Line next) {
    if (width == 1
        || next.afterBlank()
        || first.filled() < 2
        || next.filled() < 2
        || first.size() != next.size()) {
      return false;
    }
    Fit fit = fitAsNames(first);
    if (first.reach() > width) {
      return true;
    } else if (first.size() < width) {
      return !fit.isData() || first.kind(0).family() != kinds[0];
    }
    return fit.isNames()
        && fit.unlike >= 1
        && (first.filled() * 2 > usualFill || first.filled() >= next.filled());
  }
}
