package io.refinery.connectors.delimited;

import io.refinery.connectors.delimited.RowPattern.Fit;
import io.refinery.connectors.file.TextFile;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the totals and notes below the rows. No line of a footer is like the rows, and its first
 * gives a reason of its own, so that a last row that is merely damaged ends up in the rejects.
 */
final class FooterFinder {
  /** Compiled on first use, as a clean file needs none. */
  private static final class Signs {
    static final Pattern NOTE =
        Pattern.compile(
            "(?is)([-_=*]{4,}|```|\\x1A|(notes?|sources?|footnotes?|end of \\p{L}+)\\b.*|[*†©#]+ ?\\p{L}.*|[(\\[]\\w{1,3}[)\\]]\\s.*"
                + "|\\(\\d+ rows?\\b.*|\\p{L}[\\p{L} .]*:(\\s.*)?)");
    static final Pattern PLAIN_NOTE =
        Pattern.compile("(?is)[-_=*]{4,}|```|(notes?|sources?|footnotes?) ?:.*|©.*");
    static final Pattern BALANCE = Pattern.compile("(?isU).*(balance|saldo|solde|kontostand)\\b.*");
  }

  private final TextFile text;
  private final Layout layout;
  private final RowPattern body;
  private final FileScan survey;

  FooterFinder(TextFile text, Layout layout, FileScan survey) {
    this.text = text;
    this.layout = layout;
    this.survey = survey;
    body = layout.body();
  }

  /** The first line that is no part of the table, if there is one. */
  @Nullable Line start() {
    List<Line> lines = layout.names().size() == 1 ? List.of() : survey.lastLines();
    int first = lines.size();
    while (first > 0 && !isRow(lines.get(first - 1))) {
      first--;
    }
    List<Line> rest = lines.subList(first, lines.size());
    boolean rowsAbove = survey.records > rest.size();
    // Where blank lines part the rows too, one more says nothing.
    boolean gapsTell = survey.gaps - rest.stream().filter(Line::afterBlank).count() <= 1;
    Totals totals = new Totals(text, layout, rest.stream().filter(this::mayBeTotal).toList());
    for (Line line : rest) {
      boolean apart = line.afterBlank() && gapsTell;
      if (isNote(line, gapsTell, lines.subList(0, first))
          || (rowsAbove && isLabelledApart(line, apart))
          || (mayBeTotal(line) && totals.addsUp(line))) {
        return line;
      }
      rowsAbove = true;
    }
    return null;
  }

  boolean isRow(Line line) {
    if (line.cells().fault() != null || line.filled() < 2 || mayBeTotal(line) || isBalance(line)) {
      return false;
    }
    Fit fit = body.fit(line);
    boolean full = line.filled() >= body.usualFill() && layout.width().fits(line.cells());
    if (fit.like() > 0 && full) {
      return fit.unlike() < fit.like() || !line.hasLabel();
    }
    return fit.unlike() < 1
        && (fit.like() > 0 || layout.width().fits(line.cells()))
        && (full || !startsAsNote(line));
  }

  private boolean isNote(Line line, boolean gapsTell, List<Line> rows) {
    String first = line.text(line.firstFilled());
    if (line.kind(line.firstFilled()) != CellKind.TEXT && !startsAsNote(line)) {
      return false;
    }
    Fit fit = body.fit(line);
    boolean fits = layout.width().fits(line.cells());
    int words = first.split("\\s+", 7).length;
    if (line.cells().fault() != null) {
      return line.afterBlank() && startsAsNote(line);
    } else if (line.afterBlank()) {
      return startsAsNote(line)
          || (fit.unlike() >= 1 && (line.filled() < body.usualFill() || body.isTyped(0) || !fits))
          || (line.filled() == 1 && (!fits || (words > 2 && fit.holes() > 0)))
          || (gapsTell && !fits && fit.like() == 0 && (words > 2 || line.cells().spacing() > 0));
    }
    boolean lone =
        line.filled() == 1
            && line.has(0)
            && (fit.holes() > 0 || fit.unlike() > 0)
            && rows.stream().noneMatch(row -> row.filled() == 1);
    // A line of the rows' width and types is a row with empty cells, unless it says that it is not.
    boolean couldBeRow = fits && fit.unlike() < 1;
    return couldBeRow
        ? lone && Signs.PLAIN_NOTE.matcher(first).matches()
        : (startsAsNote(line) && !mayBeDamagedRow(line, fit))
            || (lone && words > 2 && fit.unlike() >= 1)
            || (lone && words > 5 && fit.holes() > 1);
  }

  /** Whether it has cells of its own after a name such as Source code or Mission: Impossible. */
  private static boolean mayBeDamagedRow(Line line, Fit fit) {
    String first = line.text(line.firstFilled());
    return line.filled() > 1
        && line.cells().spacing() <= 0
        && Character.isLetter(first.charAt(0))
        && !line.hasLabel()
        && !Signs.PLAIN_NOTE.matcher(first).matches()
        && (fit.unlike() < 1 || (first.contains(":") && !line.hasValues()));
  }

  private static boolean startsAsNote(Line line) {
    return Signs.NOTE.matcher(line.text(line.firstFilled())).matches();
  }

  /**
   * A total or a balance need not add up, if it stands apart or where a date or a number should.
   */
  private boolean isLabelledApart(Line line, boolean apart) {
    return (Totals.isLabelled(line) || isBalance(line))
        && (apart || (body.fit(line).unlike() >= 1 && line.filled() < body.usualFill()));
  }

  private boolean isBalance(Line line) {
    Fit fit = body.fit(line);
    boolean odd = fit.unlike() > 0 || fit.holes() > 0 || line.afterBlank();
    return odd
        && line.kind(line.firstFilled()) == CellKind.TEXT
        && Signs.BALANCE.matcher(line.text(line.firstFilled())).matches();
  }

  /** It has a total's label, or nothing but figures where rows have more. */
  private boolean mayBeTotal(Line line) {
    boolean figures = line.filled() > 0;
    boolean lacksWords = false;
    for (int cell = 0; cell < line.size(); cell++) {
      figures &= !line.has(cell) || line.kind(cell).isFigure();
      lacksWords |= !line.has(cell) && body.isAlwaysFilled(cell);
    }
    return (figures && lacksWords && !line.has(0)) || Totals.isLabelled(line);
  }
}
