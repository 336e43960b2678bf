package io.refinery.connectors.delimited;

import io.refinery.connectors.file.TextFile;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks lines that may be totals against the sums of the rows above them, from the top down. */
final class Totals {
  private static final Set<String> WORDS =
      Set.of(
          "total",
          "totals",
          "subtotal",
          "sum",
          "overall",
          "summe",
          "gesamt",
          "gesamtsumme",
          "insgesamt",
          "totale",
          "totaal",
          "totalt",
          "totaux",
          "totales",
          "summa",
          "suma",
          "somme",
          "razem",
          "celkem",
          "összesen",
          "toplam",
          "yhteensä",
          "итого",
          "всего",
          "合計",
          "合计",
          "总计",
          "합계");
  private static final int LONGEST_LABEL = 80;

  /** Published totals are often worked out before their rows are rounded. */
  private static final double ROUNDING = 0.001;

  private static final int ROWS_THAT_ROUND = 5;

  private final TextFile text;
  private final Layout layout;
  private @Nullable Tokenizer tokenizer;
  private long rows;

  /** By decimal mark and column, without and with the rows that are totals themselves. */
  private final double[][] sums;

  /** By column, how many of the figures are not 0. */
  private final int[] terms;

  /** The columns in which the lines in question have figures, and those with their labels. */
  private final int[] summed;

  private final int[] labels;

  Totals(TextFile text, Layout layout, List<Line> lines) {
    this.text = text;
    this.layout = layout;
    int width = layout.names().size();
    sums = new double[4][width];
    terms = new int[width];
    summed =
        IntStream.range(0, lines.isEmpty() ? 0 : width)
            .filter(column -> lines.stream().anyMatch(line -> line.kind(column).isFigure()))
            .toArray();
    labels =
        lines.stream().filter(Totals::isLabelled).mapToInt(Totals::firstWords).distinct().toArray();
  }

  /** Whether the first words in the line call it a total. */
  static boolean isLabelled(Line line) {
    return isLabel(line.text(firstWords(line)));
  }

  private static int firstWords(Line line) {
    int cell = 0;
    while (cell < line.size() && line.kind(cell) != CellKind.TEXT) {
      cell++;
    }
    return cell;
  }

  private static boolean isLabel(String text) {
    return text.length() <= LONGEST_LABEL && holdsWord(Text.lower(text));
  }

  private static boolean holdsWord(String label) {
    for (int start = 0, end = 0; start < label.length(); start = ++end) {
      while (end < label.length() && Character.isLetter(label.charAt(end))) {
        end++;
      }
      if (WORDS.contains(label.substring(start, end))) {
        return true;
      }
    }
    return false;
  }

  /** Whether its figures are sums. Some may be shares or means, so a third of them is enough. */
  boolean addsUp(Line line) {
    sumUpTo(line.position());
    int figures = 0;
    int right = 0;
    boolean added = false;
    for (int column = 0; column < layout.names().size(); column++) {
      if (line.kind(column).isFigure() && number(line.text(column), false) != 0) {
        figures += line.text(column).endsWith("%") ? 0 : 1;
        boolean sum = isSum(line.text(column), column);
        right += sum ? 1 : 0;
        added |= sum && terms[column] > 1;
      }
    }
    // One figure that equals one other is too little to take a row away.
    if (!added && right < 2 && mayBeNamed(line)) {
      return false;
    }
    return right > 0 && right * 3 >= figures && rows >= (isLabelled(line) ? 1 : 3);
  }

  /** Whether it is a full row whose label goes on as a name does: {@code Total Recall}. */
  private boolean mayBeNamed(Line line) {
    String label = line.text(firstWords(line));
    return line.filled() >= layout.body().usualFill()
        && !isLabel(label.substring(label.lastIndexOf(' ') + 1));
  }

  private boolean isSum(String figure, int column) {
    for (int way = 0; way < sums.length; way++) {
      double total = number(figure, way % 2 == 1);
      double slack = Math.abs(total) * (rows < ROWS_THAT_ROUND ? 1e-9 : ROUNDING);
      if (Math.abs(sums[way][column] - total) <= slack) {
        return true;
      }
    }
    return false;
  }

  private void sumUpTo(long position) {
    if (tokenizer == null) {
      tokenizer = new Tokenizer(text.open(), layout.dialect()).skipTo(layout.firstLine());
    }
    for (Cells cells; tokenizer.position() < position && (cells = tokenizer.next()) != null; ) {
      if (cells.fault() == null && !cells.isBlank() && layout.width().fits(cells)) {
        add(cells);
      }
    }
  }

  private void add(Cells row) {
    rows++;
    int ways = sums.length;
    for (int column : labels) {
      ways = isLabel(row.stripped(column)) ? 2 : ways;
    }
    for (int column : summed) {
      String cell = row.stripped(column);
      boolean term = false;
      for (int mark = 0; mark < 2; mark++) {
        // A mark that has failed on one figure is not tried on the rest.
        boolean live = !cell.isEmpty() && !Double.isNaN(sums[mark][column]);
        double number = live ? number(cell, mark == 1) : 0;
        boolean counts = !Double.isNaN(number) || CellKind.of(cell).isFigure();
        for (int way = mark; counts && way < ways; way += 2) {
          sums[way][column] += number;
        }
        term |= Math.abs(number) > 0;
      }
      terms[column] += term ? 1 : 0;
    }
  }

  /** The value of a figure with this decimal mark; not a number, if it has none. */
  static double number(String figure, boolean comma) {
    NumberText spelling = comma ? NumberText.COMMA : NumberText.POINT;
    BigDecimal number = spelling.parse(figure);
    if (number == null) {
      Amount amount = Amount.of(figure);
      number = amount == null || !amount.isFigure() ? null : spelling.parse(amount.number());
    }
    return number == null ? Double.NaN : number.doubleValue();
  }
}
