package io.refinery.connectors.excel;

import io.refinery.connectors.file.InputFile;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The cells of a sheet that are read. Rows count from 1 and columns from 0, both ends included. */
record CellRange(int firstRow, int lastRow, int firstColumn, int lastColumn) {
  static final int OPEN = Integer.MAX_VALUE;
  private static final int LETTERS = 26;
  private static final String CORNER = "([A-Z]{0,3})([1-9][0-9]{0,6})?";
  private static final Pattern RANGE =
      Pattern.compile("(?=[^:])" + CORNER + "(?::(?=.)" + CORNER + ")?");

  /** A range such as B3:F200, B:F, 3:200 or B3, which reaches to the end. */
  static CellRange of(@Nullable String range, InputFile file) {
    if (range == null) {
      return new CellRange(1, OPEN, 0, OPEN);
    }
    Matcher parts = RANGE.matcher(Text.upper(range).replaceAll("[$\\s]", ""));
    if (parts.matches()) {
      CellRange area =
          new CellRange(
              row(parts.group(2), 1),
              row(parts.group(4), OPEN),
              column(parts.group(1), 0),
              column(parts.group(3), OPEN));
      if (area.firstRow <= area.lastRow && area.firstColumn <= area.lastColumn) {
        return area;
      }
    }
    throw file.refusal(
        Values.quote(range)
            + " is not a range; give the top left and the bottom right cell, such as B3:F200, and name the sheet with the option sheet");
  }

  private static int row(@Nullable String digits, int otherwise) {
    return digits == null ? otherwise : Integer.parseInt(digits);
  }

  private static int column(@Nullable String letters, int otherwise) {
    return letters == null || letters.isEmpty()
        ? otherwise
        : letters.chars().reduce(0, (number, letter) -> number * LETTERS + letter - 'A' + 1) - 1;
  }
}
