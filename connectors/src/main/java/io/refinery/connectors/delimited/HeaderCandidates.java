package io.refinery.connectors.delimited;

import io.refinery.connectors.delimited.RowPattern.Fit;
import io.refinery.contracts.flow.HeaderLines;
import io.refinery.contracts.flow.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Weighs the ways in which a block's first lines may be titles, header and rows. Each line adds
 * what speaks for or against the part that it is given, where an everyday row adds nothing.
 */
final class HeaderCandidates {
  private static final int MOST_HEADER_LINES = 4;

  /** After so many everyday rows, there is no more header to come. */
  private static final int SETTLED = 5;

  private static final int LONG_RUN = 8;

  private static final double REJECT = -1;
  private static final double MISFIT = -0.7;
  private static final double HOLE = -0.25;

  private static final double TITLE = -0.15;
  private static final double LABEL = -0.3;
  private static final double LOST_NAMES = -1.5;
  private static final double LOST_ROW = -3;

  private static final double HEADER = 0.8;
  private static final double VALUE_AS_NAME = -1.5;
  private static final double RECURRING_NAME = -0.5;
  private static final double NAMELESS = -1.2;
  private static final double OTHER_WIDTH = -1;
  private static final double APART = 0.6;
  private static final double FURTHER_LINE = -1.2;
  private static final double GROUPS = 1.1;

  /**
   * A choice of header.
   *
   * @param first the index in the block of its first line, or of the first row if it has none
   */
  record Head(int first, int lines, double weight) {}

  private final List<Line> lines;
  private final RowPattern body;
  private final List<Fit> fits = new ArrayList<>();

  /** How many lines of labels and values stand right above the header of two typed columns. */
  private final int settings;

  HeaderCandidates(Block block) {
    lines = block.lines();
    body = block.body();
    for (int rows = 0; fits.size() < lines.size() && rows < SETTLED; ) {
      Line line = lines.get(fits.size());
      Fit fit = body.fit(line);
      fits.add(fit);
      boolean everyday = line.size() == body.width() && !isSparse(line) && !line.isComment();
      rows =
          everyday && fit.unlike() < 1 && !line.hasLabel() && !opensWithWord(line) ? rows + 1 : 0;
    }
    settings = body.width() == 2 && body.isTyped(1) ? countSettings() : 0;
  }

  private int countSettings() {
    int rows = 0;
    while (rows < fits.size() && opensWithWord(lines.get(rows))) {
      rows++;
    }
    boolean named = rows > 2 && lines.get(rows - 1).kind(1) == CellKind.TEXT;
    return named && rows + SETTLED <= fits.size() ? rows - 1 : 0;
  }

  /** Whether it starts with a word, where the rows start with a number or a date. */
  private boolean opensWithWord(Line line) {
    return body.isTyped(0) && line.kind(0) == CellKind.TEXT;
  }

  /** Every choice that the options leave open. */
  List<Head> weigh(ReadOptions options) {
    HeaderLines given = options.header();
    boolean fixed = options.skip() != null || (given != null && given.count() == 0);
    double[] rowsFrom = new double[fits.size() + 1];
    for (int index = fits.size() - 1; index >= 0; index--) {
      rowsFrom[index] = rowsFrom[index + 1] + asRow(index);
    }
    List<Head> heads = new ArrayList<>();
    double above = 0;
    boolean belowFull = false;
    for (int first = 0; first < (fixed ? 1 : fits.size()); first++) {
      double apart = first > 0 && standsApart(first) ? APART : 0;
      double header = 0;
      for (int count = 0; count <= (given == null ? MOST_HEADER_LINES : given.count()); count++) {
        int end = Math.min(first + count, fits.size());
        if (count > 0 && first + count <= fits.size()) {
          header += count == 1 ? asHeader(first) : asFurtherLine(first, end - 1, given != null);
        }
        if (given == null ? first + count == end : count == given.count()) {
          heads.add(new Head(first, count, above + apart + header + rowsFrom[end]));
        }
      }
      // What follows a full line directly is its rows, however thin.
      belowFull &= !lines.get(first).afterBlank();
      double title = belowFull ? Math.min(asTitle(first), LOST_NAMES) : asTitle(first);
      belowFull |= title <= LOST_NAMES;
      above += title;
    }
    return heads;
  }

  private double asRow(int index) {
    Line line = lines.get(index);
    Fit fit = fits.get(index);
    if (line.cells().fault() != null) {
      return index == 0 ? LOST_ROW : REJECT;
    } else if (!hasWidth(line)) {
      boolean asFirst = index > 0 && line.size() > 1 && line.size() == lines.get(0).size();
      return asFirst && fit.isData() && !line.isComment() ? 0 : REJECT;
    } else if ((line.isComment() && body.width() > 1) || standsAlone(index)) {
      return REJECT;
    } else if (isLabelAndValue(index)) {
      return REJECT;
    } else if (fit.like() > 0) {
      return 0;
    }
    double misfits = Math.min(fit.unlike(), 2) + (fit.unlike() > 3 ? 1 : 0);
    int holes = line.filled() == 1 && body.usualFill() > 2 && fit.holes() > 0 ? 3 : fit.holes();
    return misfits * MISFIT + Math.min(holes, 3) * HOLE;
  }

  private double asTitle(int index) {
    Line line = lines.get(index);
    Fit fit = fits.get(index);
    if (line.isComment()) {
      return mayName(line) ? TITLE : 0;
    } else if (index < settings) {
      return TITLE;
    } else if (body.width() == 1) {
      boolean apart = index + 1 < lines.size() && standsApart(index + 1);
      return fit.isData() || !body.hasTypes() || !apart ? LOST_ROW : REJECT;
    } else if (line.cells().fault() != null) {
      // It may be the header or a row, unless a header follows.
      return fits.stream().skip(index + 1L).anyMatch(Fit::isNames) ? LABEL : LOST_ROW;
    } else if (line.hasLabel()) {
      // Two columns of text are just what labels and values are.
      return hasWidth(line) && body.usualFill() <= 2 && !body.hasTypes() ? LABEL * 2 : TITLE;
    } else if (isLabelAndValue(index)) {
      return LABEL;
    } else if (standsAlone(index) || (line.filled() == 1 && !hasWidth(line))) {
      return TITLE;
    } else if (!hasWidth(line) && isInLongRun(index)) {
      return LOST_NAMES;
    } else if (body.fitAsNames(line).isData()
        && (!isSparse(line) || (fit.holes() == 0 && hasWidth(line)))) {
      return LOST_ROW;
    } else if (line.filled() == 1) {
      return body.usualFill() > 1 ? TITLE : LOST_NAMES;
    }
    boolean lastOfItsKind = index + 1 < lines.size() && lines.get(index + 1).afterBlank();
    boolean labelled =
        line.filled() == 2 && body.usualFill() > 2 && (line.reach() == 2 || line.hasValues());
    // Right above nothing but words, two words are as likely a header that lacks a name.
    labelled &= index > 0 || body.hasTypes() || line.hasValues() || lastOfItsKind;
    if (labelled || isProse(line) || (isSparse(line) && (lastOfItsKind || !hasWidth(line)))) {
      return LABEL;
    }
    if (line.size() == body.width() && line.filled() == line.size() && !lastOfItsKind) {
      return LOST_ROW + REJECT;
    }
    return hasWidth(line) ? LOST_NAMES : lastOfItsKind || line.hasValues() ? LABEL : OTHER_WIDTH;
  }

  private double asHeader(int index) {
    Line line = lines.get(index);
    if (line.cells().fault() != null) {
      return 0;
    }
    Fit fit = body.fitAsNames(line);
    double evidence = Math.min(fit.unlike(), 2) + fit.like() * VALUE_AS_NAME;
    boolean firstNames = opensWithWord(line);
    if (fit.like() > 0 && fit.unlike() >= 1 && (firstNames || fit.like() < fit.unlike() * 2)) {
      // With both names and values, it is a header or a doubt, and never just a row.
      evidence = Math.max(fit.unlike() + fit.like() * VALUE_AS_NAME, -HEADER);
      evidence = Math.min(evidence, 2);
    } else if (fit.unlike() == 0) {
      evidence += body.recurring(line) * RECURRING_NAME;
    }
    // Programs that write an index leave its name out.
    int holes = fit.holes() - (!line.has(0) && body.isAlwaysFilled(0) ? 1 : 0);
    double weight = HEADER + evidence + NAMELESS * Math.min(1, holes / (double) body.usualFill());
    // Statistics offices name only the figures, and not the columns that say what those are of.
    boolean namesFigures = !line.has(0) && body.isTyped(line.firstFilled());
    boolean lone =
        line.filled() == 1 && !namesFigures && (body.usualFill() > 2 || line.size() < body.width());
    weight +=
        lone || index < settings || standsAlone(index) || isLabelAndValue(index) ? LOST_ROW : 0;
    if (!hasWidth(line)) {
      weight += line.size() > body.width() && !isProse(line) ? OTHER_WIDTH / 4 : OTHER_WIDTH;
    }
    if (line.isComment()) {
      boolean aboveRow = index + 1 == lines.size() || hasWidth(lines.get(index + 1));
      weight += mayName(line) && aboveRow ? TITLE : LOST_ROW * 2;
    }
    return weight + (line.hasLabel() && line.filled() <= 2 ? OTHER_WIDTH : 0);
  }

  /** What a header gains by one more line: its names as judged by that line, at a price. */
  private double asFurtherLine(int first, int index, boolean asked) {
    Line upper = lines.get(index - 1);
    Line line = lines.get(index);
    Fit fit = body.fitAsNames(line);
    boolean opensUnder = !line.has(0) && body.isAlwaysFilled(0) && line.filled() > 0;
    // Below names that leave out only an index, one word among figures does not make more names.
    boolean indexed = !upper.has(0) && upper.filled() == body.width() - 1 && upper.filled() > 1;
    boolean groups = namesGroups(upper, line) && !(indexed && line.has(0) && fit.unlike() < 2);
    boolean names = fit.unlike() > 0 || (opensUnder && groups);
    // Below a line that names every column, values make a row, whatever else they are like.
    names &= (groups || !line.hasValues()) && !holdsFigure(upper);
    if (fit.like() > 0
        || !names
        || body.width() == 1
        || upper.isComment()
        || !hasWidth(upper)
        || !hasWidth(line)) {
      return asked ? LOST_ROW : Double.NEGATIVE_INFINITY;
    }
    double weight = FURTHER_LINE + (line.afterBlank() ? LABEL : 0);
    if (groups) {
      weight += GROUPS;
    } else if (opensUnder) {
      weight += upper.filled() < upper.size() || body.isSure(line) ? GROUPS * 0.7 : LOST_NAMES;
    } else if (isSparse(upper) || isSparse(line)) {
      weight += LOST_NAMES;
    } else if ((fit.unlike() >= 2 && opensWithWord(line) && body.isSure(line))
        || holdsUnits(line)) {
      weight += GROUPS * 0.7;
    } else {
      weight += LOST_NAMES;
    }
    // The lower line makes up for what the upper one lacks.
    return weight + (index == first + 1 ? Math.max(0, asHeader(index) - asHeader(first)) : 0);
  }

  /** Whether the upper line leaves gaps, or repeats a name, above names of the lower one. */
  private static boolean namesGroups(Line upper, Line lower) {
    boolean title =
        upper.filled() == 1 && (upper.has(0) || upper.text(upper.firstFilled()).length() > 30);
    if (title || upper.hasLabel() || (upper.reach() == 2 && upper.has(0) && lower.has(0))) {
      return false;
    }
    for (int cell = 1; cell < lower.size(); cell++) {
      boolean shared = !upper.has(cell) || upper.text(cell).equals(upper.text(cell - 1));
      if (shared && cell > upper.firstFilled() && lower.has(cell) && lower.has(cell - 1)) {
        return true;
      }
    }
    return !upper.has(0) && (lower.has(0) || upper.filled() == lower.filled());
  }

  private static boolean holdsFigure(Line line) {
    return IntStream.range(0, line.size())
        .anyMatch(cell -> line.kind(cell) == CellKind.NUMBER && line.text(cell).contains("."));
  }

  private boolean holdsUnits(Line line) {
    int units = 0;
    for (int cell = 0; cell < line.size(); cell++) {
      String text = line.text(cell);
      units += body.isTyped(cell) && text.matches("[(\\[].*[)\\]]|[%°\\p{Sc}].{0,4}") ? 1 : 0;
    }
    return units > 0 && units * 2 >= body.fit(line).unlike();
  }

  /** Whether a comment is cut just as a header would be, as {@code # time,value} is. */
  private boolean mayName(Line line) {
    return line.size() == body.width() && line.filled() > 1 && !isProse(line) && !isSparse(line);
  }

  /** Whether a blank line comes before this one, in a file that does not have one before each. */
  private boolean standsApart(int index) {
    return lines.get(index).afterBlank()
        && (index + 1 == lines.size() || !lines.get(index + 1).afterBlank());
  }

  /** Whether it shows one thing, with a blank line below. */
  private boolean standsAlone(int index) {
    return body.width() > 1
        && lines.get(index).filled() == 1
        && index + 1 < lines.size()
        && standsApart(index + 1);
  }

  /** Whether it is one of some such lines that a blank line parts from fuller ones. */
  private boolean isLabelAndValue(int index) {
    for (int at = index; at + 1 < lines.size() && at < index + LONG_RUN * 2; at++) {
      Line line = lines.get(at);
      boolean thin = line.hasLabel() || body.usualFill() > 2;
      if (line.reach() != 2 || line.kind(0) != CellKind.TEXT || !thin) {
        return false;
      } else if (standsApart(at + 1)) {
        return line.hasLabel() || lines.get(at + 1).filled() > 2;
      }
    }
    return false;
  }

  /** Whether the lines from this one on are enough, and full enough, to be rows of their own. */
  private boolean isInLongRun(int index) {
    List<Line> run = lines.subList(index, Math.min(lines.size(), index + LONG_RUN));
    int size = run.get(0).size();
    return run.size() == LONG_RUN
        && run.stream().allMatch(line -> line.size() == size && line.filled() > 3);
  }

  private boolean hasWidth(Line line) {
    return line.size() == body.width()
        || (line.size() > body.width() && line.reach() <= body.width())
        || (line.size() > 1 && line.size() < body.width() && body.isBlankFrom(line.size()));
  }

  private boolean isSparse(Line line) {
    return line.filled() * 2 <= body.usualFill();
  }

  /** Whether its delimiters are the commas of a sentence. */
  private static boolean isProse(Line line) {
    return !line.cells().dialect().spaced() && line.cells().spacing() > 0;
  }
}
