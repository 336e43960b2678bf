package io.refinery.connectors.delimited;

import io.refinery.connectors.file.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The first lines of a file that show anything, cut by one dialect. */
final class Sample {
  private static final int MOST_RECORDS = 300;
  private static final int MOST_BYTES = 512 * 1024;

  /** More cells of a line than these say nothing new of its dialect. */
  private static final int JUDGED_CELLS = 12;

  private static final double VALUE = 1;
  private static final double WORDS = 0.8;
  private static final double STRAY = 0.3;
  private static final double ODD_WIDTH = 0.4;
  private static final double CLEAN_START = 1.25;
  private static final double UNCUT_START = -1;

  private final Dialect dialect;
  private final List<Line> lines = new ArrayList<>();
  private final List<Long> nextLines = new ArrayList<>();
  private final int width;
  private boolean whole;
  private boolean underlined;

  Sample(TextFile text, Dialect dialect, long firstLine, boolean findsHeader) {
    this.dialect = dialect;
    Tokenizer tokenizer = new Tokenizer(text.open(), dialect).skipTo(firstLine);
    long start = tokenizer.position();
    boolean afterBlank = false;
    for (int records = 0;
        records < MOST_RECORDS && (tokenizer.position() - start < MOST_BYTES || size() < 2); ) {
      long number = tokenizer.line();
      long position = tokenizer.position();
      Cells cells = tokenizer.next();
      if (cells == null) {
        whole = true;
        break;
      } else if (findsHeader && size() == 1 && cells.underlines(line(0).cells())) {
        underlined = true;
        nextLines.set(0, tokenizer.line());
      } else if (!cells.isBlank()) {
        lines.add(new Line(cells, number, position, afterBlank));
        nextLines.add(tokenizer.line());
        records += cells.isComment() && size() < MOST_RECORDS * 10 ? 0 : 1;
      }
      afterBlank = cells.isBlank();
    }
    width = usualWidth(lines);
  }

  Dialect dialect() {
    return dialect;
  }

  List<Line> lines() {
    return lines;
  }

  int size() {
    return lines.size();
  }

  Line line(int index) {
    return lines.get(index);
  }

  /** The number of the line after a record. */
  long lineAfter(int index) {
    return nextLines.get(index);
  }

  /** Whether it reaches to the end of the file. */
  boolean isWhole() {
    return whole;
  }

  /** Whether a line of dashes, which counts as part of the first line, stands below that. */
  boolean isUnderlined() {
    return underlined;
  }

  /** How many cells most lines have. */
  int width() {
    return width;
  }

  /** The line before which every sample of this file has seen everything. */
  long horizon() {
    return whole ? Long.MAX_VALUE : lineAfter(size() - 1);
  }

  /**
   * How well the dialect explains the lines before the horizon. Each gives up to a point: less if
   * its width is odd, or if its cells still hold what looks like a delimiter or a quote.
   */
  double fit(long horizon) {
    if (cutsLists()) {
      return 0;
    }
    double sum = 0;
    Line first = null;
    for (int index = 0; index < size() && line(index).number() < horizon; index++) {
      Line line = line(index);
      if (line.cells().fault() != null || line.isComment()) {
        continue;
      }
      boolean usual = line.size() == width;
      boolean agrees =
          usual
              || (index + 1 < size() && line(index + 1).size() == line.size())
              || line.size() == 1;
      long height = Math.min(lineAfter(index), horizon) - line.number();
      sum += height * meanCell(line) * (agrees ? 1 : ODD_WIDTH);
      first = first == null && usual ? line : first;
    }
    sum *= first != null && !hasStray(first) ? CLEAN_START : 1;
    return sum + (width == 1 && size() > 1 && startsUncut() ? UNCUT_START : 0);
  }

  /** Whether one name stands right above lists of words, whose lengths keep changing. */
  private boolean cutsLists() {
    if (width == 1 || line(0).size() > 1) {
      return false;
    }
    int changes = 0;
    boolean cut = false;
    for (int index = 1; index < size(); index++) {
      Line line = line(index);
      boolean words =
          IntStream.range(0, line.size())
              .mapToObj(line::kind)
              .allMatch(kind -> kind == CellKind.TEXT || kind == CellKind.ADDRESS);
      if (!words || line.afterBlank() || line.isComment() || line.hasLabel()) {
        return false;
      }
      changes += cut && line.size() != line(index - 1).size() ? 1 : 0;
      cut |= line.size() > 1;
    }
    return changes > 2 && changes * 3 > size();
  }

  /** A single column has a name without delimiters, and its values right below. */
  private boolean startsUncut() {
    String name = line(0).text(0);
    return line(1).afterBlank()
        || (!line(0).cells().isQuoted(0)
            && holdsDelimiter(name)
            && holdsDelimiter(line(1).text(0)));
  }

  private static boolean holdsDelimiter(String text) {
    return Dialects.DELIMITERS.stream().anyMatch(text::contains);
  }

  private boolean hasStray(Line line) {
    for (int cell = 0; cell < Math.min(line.size(), JUDGED_CELLS); cell++) {
      if (cell(line, cell) == STRAY) {
        return true;
      }
    }
    return false;
  }

  private double meanCell(Line line) {
    int cells = Math.min(line.size(), JUDGED_CELLS);
    double sum = 0;
    for (int cell = 0; cell < cells; cell++) {
      sum += cell(line, cell);
    }
    return sum / cells;
  }

  private double cell(Line line, int cell) {
    if (line.cells().isQuoted(cell) || line.kind(cell) != CellKind.TEXT) {
      return line.has(cell) ? VALUE : WORDS;
    }
    String text = line.text(cell);
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      boolean prose = at + 1 < text.length() && text.charAt(at + 1) == ' ';
      prose &= c == ',' || text.indexOf(';') == at;
      if (c == '\t' || c == '|' || ((c == ',' || c == ';') && !prose)) {
        return STRAY;
      }
    }
    return text.startsWith("\"") || text.endsWith("\"") ? STRAY : WORDS;
  }

  /**
   * The width that accounts for most cells, among those that recur. A delimiter here and there in a
   * single column does not make a table.
   */
  static int usualWidth(List<Line> lines) {
    Map<Integer, Integer> counts = new TreeMap<>();
    Line first = null;
    for (Line line : lines) {
      if (line.cells().fault() == null && !line.isComment()) {
        counts.merge(line.size(), 1, Integer::sum);
        first = first == null ? line : first;
      }
    }
    if (first == null) {
      return lines.isEmpty() ? 1 : lines.get(0).size();
    }
    int usual = first.size();
    double most = usual == 1 ? 1 : 2;
    for (Map.Entry<Integer, Integer> each : counts.entrySet()) {
      int size = each.getKey();
      double weight =
          size == 1
              ? (first.size() == 1 ? each.getValue() / 2.0 : 0)
              : each.getValue() == 1 ? 0 : each.getValue() * Math.min(size / 2.0, 2.5);
      if (weight > most || (weight == most && size > 1)) {
        usual = size;
        most = weight;
      }
    }
    return usual;
  }
}
