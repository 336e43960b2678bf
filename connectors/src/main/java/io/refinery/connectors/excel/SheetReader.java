package io.refinery.connectors.excel;

import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** Turns the cells in an area of a sheet into values. */
final class SheetReader {
  /** The library gives a formula's error as text. */
  private static final Pattern ERROR =
      Pattern.compile(
          "#(N/A|GETTING_DATA|NAME\\?|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN)!)");

  /** Past the exponent of any double. */
  private static final int MOST_SCALE = 400;

  private static final int COVER_LINES = 20;

  private final boolean from1904;
  private final CellRange area;
  private final List<String> nulls;
  private final Map<Integer, CellFormat> formats = new HashMap<>();
  private @Nullable String firstBlankFormula;

  /** By column, its first formula whose saved result is 0 or nothing. */
  private final Map<Integer, String> zeroFormulas = new TreeMap<>();

  private final Set<Integer> columnsWithResults = new HashSet<>();

  SheetReader(boolean from1904, CellRange area, ReadOptions options) {
    this.from1904 = from1904;
    this.area = area;
    nulls = Objects.requireNonNullElse(options.nulls(), List.of());
  }

  static boolean hasData(Sheet sheet) throws IOException {
    try (Stream<Row> rows = sheet.openStream()) {
      return rows.anyMatch(
          row -> row.stream().anyMatch(cell -> cell != null && !cell.getText().isEmpty()));
    }
  }

  /** Whether it has only a few lines, most of them sentences, as a cover or a read-me has. */
  static boolean isCover(Sheet sheet) throws IOException {
    try (Stream<Row> rows = sheet.openStream()) {
      List<List<String>> lines =
          rows.map(
                  row ->
                      row.stream()
                          .filter(cell -> cell != null && !cell.getText().isBlank())
                          .map(Cell::getText)
                          .toList())
              .filter(line -> !line.isEmpty())
              .limit(COVER_LINES + 1L)
              .toList();
      return lines.size() <= COVER_LINES
          && lines.stream().allMatch(line -> line.size() == 1)
          && lines.stream().filter(line -> line.get(0).split(" ", 3).length == 3).count() * 2
              > lines.size();
    }
  }

  void read(Sheet sheet, Consumer<SheetRow> sink, List<String> notes) throws IOException {
    try (Stream<Row> rows = sheet.openStream()) {
      int number = 0;
      for (Iterator<Row> each = rows.iterator(); each.hasNext() && number < area.lastRow(); ) {
        Row row = each.next();
        // A row need not state its number.
        number = Math.max(number + 1, row.getRowNum());
        if (number > SheetSink.MOST_ROWS) {
          throw new IOException("a row lies outside the sheet");
        } else if (number >= area.firstRow() && number <= area.lastRow()) {
          SheetRow values = values(row, number);
          if (!values.cells().isEmpty()) {
            sink.accept(values);
          }
        }
      }
    }
    if (firstBlankFormula != null) {
      notes.add(
          "formulas with an empty result, as in "
              + firstBlankFormula
              + ", are read as null; if they were never worked out, open the workbook and save it again");
    }
  }

  /** A cell in a column whose formulas all have what writers save in place of a result. */
  @Nullable String formulaWithoutResult() {
    zeroFormulas.keySet().removeAll(columnsWithResults);
    return zeroFormulas.values().stream().findFirst().orElse(null);
  }

  private SheetRow values(Row row, int number) {
    List<@Nullable Object> cells = new ArrayList<>();
    String fault = null;
    int filled = 0;
    for (int column = area.firstColumn();
        column < row.getCellCount() && column <= area.lastColumn();
        column++) {
      Cell cell = row.getCell(column);
      Object value = cell == null ? null : value(cell);
      if (value instanceof Failure failure) {
        fault = fault == null ? "the cell " + cell.getAddress() + " " + failure.reason() : fault;
        value = Objects.requireNonNullElse(cell.getRawValue(), "");
      }
      cells.add(value);
      filled = value == null ? filled : cells.size();
    }
    return new SheetRow(number, cells.subList(0, filled), fault);
  }

  private @Nullable Object value(Cell cell) {
    Object stored = cell.getValue();
    boolean formula = cell.getType() == CellType.FORMULA;
    if (formula && cell.getFormula() != null) {
      String saved = cell.getRawValue();
      if (saved == null || saved.isEmpty() || saved.equals("0") || saved.equals("0.0")) {
        zeroFormulas.computeIfAbsent(cell.getColumnIndex(), first -> cell.getAddress().toString());
      } else {
        columnsWithResults.add(cell.getColumnIndex());
      }
    }
    if (stored instanceof String text && IsoDates.isMarked(text)) {
      return IsoDates.read(text, format(cell));
    } else if (cell.getType() == CellType.ERROR
        || (formula && stored instanceof String text && ERROR.matcher(text).matches())) {
      String error = String.valueOf(cell.getRawValue());
      return nulls.contains(error) ? error : new Failure("holds the error " + Values.quote(error));
    } else if (formula && stored == null) {
      if (cell.getRawValue() == null && cell.getFormula() != null) {
        return new Failure(
            "holds a formula that was never worked out; open the workbook and save it again");
      }
      firstBlankFormula =
          firstBlankFormula == null ? cell.getAddress().toString() : firstBlankFormula;
    } else if (stored instanceof BigDecimal number) {
      if (number.scale() > MOST_SCALE || number.scale() < -MOST_SCALE) {
        return new Failure("holds a number that no sheet can");
      }
      return format(cell).read(number, from1904);
    }
    return stored instanceof String text ? Escapes.read(text) : stored;
  }

  private CellFormat format(Cell cell) {
    return formats.computeIfAbsent(
        cell.getDataFormatId(), id -> CellFormat.of(id, cell.getDataFormatString()));
  }
}
