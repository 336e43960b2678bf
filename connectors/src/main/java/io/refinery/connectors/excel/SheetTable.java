package io.refinery.connectors.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.delimited.Outline;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.Spool;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.TypedColumn;
import java.util.Iterator;
import java.util.Objects;

/** A sheet's rows, kept on disk, and the table that they hold. */
final class SheetTable implements AutoCloseable {
  /** Stand for line breaks in cells, so that each row of the sheet is one line. */
  private static final char LINE_FEED = '␊';

  private static final char CARRIAGE_RETURN = '␍';

  private final Spool rows;
  private int left = Integer.MAX_VALUE;
  private int right;

  SheetTable(String name) {
    rows = new Spool(name);
  }

  void add(SheetRow row) {
    int first = 0;
    while (row.cell(first) == null) {
      first++;
    }
    left = Math.min(left, first);
    right = Math.max(right, row.cells().size());
    rows.add(row.encode());
  }

  /** The first column that holds anything. */
  int left() {
    return left;
  }

  Iterator<byte[]> records() {
    return rows.records();
  }

  static String nameOf(TypedColumn column) {
    return column.column().name().replace(LINE_FEED, '\n').replace(CARRIAGE_RETURN, '\r');
  }

  /** Finds the table as in the CSV file that the sheet would be saved as. */
  Outline outline(InputFile file, CellRange area, ReadOptions options) {
    if (right == 0) {
      throw file.refusal(options.range() == null ? "the sheet is empty" : "the range is empty");
    } else if (right - left > Limits.COLUMNS) {
      throw file.refusal(
          "it has more columns than the limit of "
              + Limits.COLUMNS
              + "; the option range picks some");
    }
    try (Spool text = new Spool(file.name())) {
      int line = 1;
      for (Iterator<byte[]> records = records(); records.hasNext(); ) {
        SheetRow row = SheetRow.decode(records.next());
        byte[] bytes = ("\n".repeat(row.number() - line) + asLine(row)).getBytes(UTF_8);
        text.write(bytes, bytes.length);
        line = row.number();
      }
      return Outline.of(text.asFile(), forLines(area, options));
    }
  }

  private String asLine(SheetRow row) {
    StringBuilder line = new StringBuilder();
    for (int column = left; column < right; column++) {
      String text = row.text(column);
      if (text != null) {
        // An error says nothing of its column's type.
        text = row.fault() != null && (text.isEmpty() || text.startsWith("#")) ? "N/A" : text;
        line.append('"')
            .append(
                text.replace("\"", "\"\"").replace('\n', LINE_FEED).replace('\r', CARRIAGE_RETURN))
            .append('"');
      }
      line.append(column + 1 < right ? "," : "");
    }
    return line.toString();
  }

  /** A range that names its first or last row leaves no title or footer to be found. */
  private static ReadOptions forLines(CellRange area, ReadOptions options) {
    Integer skip = options.skip();
    if (area.firstRow() > 1 || area.lastRow() != CellRange.OPEN) {
      skip = area.firstRow() - 1 + Objects.requireNonNullElse(skip, 0);
    }
    Integer footer =
        options.footer() == null && area.lastRow() != CellRange.OPEN
            ? Integer.valueOf(0)
            : options.footer();
    return new ReadOptions(
        Format.CSV,
        options.columns(),
        options.types(),
        options.nulls(),
        ",",
        null,
        options.header(),
        skip,
        footer,
        null,
        null,
        null,
        null,
        null);
  }

  @Override
  public void close() {
    rows.close();
  }
}
