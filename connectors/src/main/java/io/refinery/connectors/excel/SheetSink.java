package io.refinery.connectors.excel;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.SpooledRows;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** Writes a workbook of one sheet. Its rows wait on disk, as the columns' widths come first. */
public final class SheetSink implements RowSink {
  static final int MOST_ROWS = 1_048_576;
  private static final int MOST_CHARACTERS = 32_767;
  private static final int ROWS_AT_ONCE = 64;
  private static final int NARROWEST = 10;
  private static final int WIDEST = 60;
  private static final int MARGIN = 2;

  private final OutputFile file;
  private final boolean header;
  private final SpooledRows held;
  private final Map<Integer, Integer> widths = new HashMap<>();
  private int rows;
  private int written;

  public SheetSink(OutputFile file, RowSchema rowSchema, boolean header) {
    this.file = file;
    this.header = header;
    held = new SpooledRows(rowSchema);
    rows = header ? 1 : 0;
  }

  @Override
  public @Nullable Failure write(Row row) {
    int[] lengths = new int[row.shape().size()];
    for (int position = 0; position < lengths.length; position++) {
      Object value = row.get(position);
      lengths[position] = value == null ? 0 : Values.text(value).length();
      if (Math.max(lengths[position], row.shape().name(position).length()) > MOST_CHARACTERS) {
        return Failure.of(
            row.shape().name(position),
            "has more than the 32,767 characters that a cell of a sheet holds");
      }
    }
    Failure failure = held.add(row);
    if (failure != null) {
      return failure;
    } else if (++rows > MOST_ROWS) {
      throw file.refusal(
          "a sheet holds 1,048,576 rows, with its header, and there are more; write CSV or Parquet");
    }
    int[] positions = held.positionsIn(row);
    for (int place = 0; place < positions.length; place++) {
      widths.merge(
          place, positions[place] == Shape.ABSENT ? 0 : lengths[positions[place]], Math::max);
    }
    return null;
  }

  @Override
  public void finish() {
    try {
      Workbook book = new Workbook(file.asStream(), "Refinery", null);
      Worksheet sheet = book.newWorksheet("Sheet1");
      CellWriter cells = new CellWriter(sheet);
      writeHeader(sheet, cells);
      held.release(values -> writeRow(values, sheet, cells));
      book.finish();
    } catch (IOException e) {
      throw file.failure(e);
    }
    file.finish();
  }

  private void writeHeader(Worksheet sheet, CellWriter cells) {
    List<String> names = held.names();
    for (int place = 0; place < names.size(); place++) {
      int width = Math.max(names.get(place).length(), widths.getOrDefault(place, 0));
      sheet.width(place, Math.min(WIDEST, Math.max(NARROWEST, width + MARGIN)));
      if (header) {
        cells.writeText(0, place, names.get(place));
        sheet.style(0, place).bold().set();
      }
    }
    if (header) {
      sheet.freezePane(0, 1);
      written = 1;
    }
  }

  private void writeRow(List<@Nullable Object> values, Worksheet sheet, CellWriter cells) {
    for (int place = 0; place < values.size(); place++) {
      Object value = values.get(place);
      if (value != null) {
        cells.write(written, place, value);
      }
    }
    try {
      if (++written % ROWS_AT_ONCE == 0) {
        sheet.flush();
      }
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  @Override
  public void commit() {
    file.commit();
  }

  @Override
  public void close() {
    try (file) {
      held.close();
    }
  }
}
