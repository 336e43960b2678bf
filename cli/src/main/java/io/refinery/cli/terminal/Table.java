package io.refinery.cli.terminal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns, with numbers to the right. */
public final class Table {
  private static final int WIDEST_PADDING = 100;

  private final List<List<String>> rows = new ArrayList<>();
  private final boolean[] numeric;

  public Table(String... headings) {
    numeric = new boolean[headings.length];
    rows.add(List.of(headings));
  }

  /** For columns of figures that are text already. */
  public Table alignRight(int... columns) {
    IntStream.of(columns).forEach(column -> numeric[column] = true);
    return this;
  }

  public void add(@Nullable Object... cells) {
    List<String> row = new ArrayList<>();
    for (Object cell : cells) {
      if (cell instanceof Number number) {
        numeric[row.size()] = true;
        row.add(String.format(Locale.ROOT, "%,d", number.longValue()));
      } else {
        row.add(cell == null ? "-" : Terminal.line(cell.toString()));
      }
    }
    rows.add(row);
  }

  public int size() {
    return rows.size() - 1;
  }

  public void print(PrintWriter out) {
    int[] widths = new int[numeric.length];
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.min(WIDEST_PADDING, Math.max(widths[i], width(row.get(i)))));
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(Math.max(0, widths[i] - width(row.get(i))));
        line.append(numeric[i] ? padding + row.get(i) : row.get(i) + padding).append("  ");
      }
      out.println(line.toString().stripTrailing());
    }
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
