package io.refinery.connectors.delimited;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.Spool;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TimePattern;
import io.refinery.engine.value.Values;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lines that were taken out of a delimited file, read just as that file was. So few lines could not
 * show its types: {@code 12345} may be a postcode, and {@code 2.644} may be thousands.
 */
public final class DelimitedLines implements RowSource {
  private static final String NAMED_CELLS = "named_cells";

  private final Spool lines;
  private final InputFile file;
  private final Dialect dialect;
  private final RowWidth width;
  private final List<TypedColumn> columns = new ArrayList<>();
  private final RowSchema rowSchema;

  /**
   * Takes over the spool, which has a record for each line.
   *
   * @param layout what {@link RowSource#layout} gave
   * @param options the types that these declare go before the layout's
   */
  public DelimitedLines(Spool lines, Map<?, ?> layout, ReadOptions options) {
    this.lines = lines;
    file = lines.asFile();
    if (!(layout.get("delimiter") instanceof String delimiter
        && !delimiter.isEmpty()
        && layout.get("quote") instanceof String quote
        && layout.get("columns") instanceof Map<?, ?> described)) {
      throw changed();
    }
    dialect =
        new Dialect(
            delimiter,
            quote.isEmpty() ? Dialect.NO_QUOTE : quote.charAt(0),
            layout.containsKey("escape"),
            layout.containsKey("spaced"));
    width =
        new RowWidth(
            layout.get("least_cells") instanceof Long least ? least.intValue() : described.size(),
            described.size(),
            !layout.containsKey("no_spare_cells"));
    Shape names = Shape.of(described.keySet().stream().map(String::valueOf).toList());
    Map<Integer, Type> declared = new HashMap<>();
    options.columns().forEach((name, said) -> declared.put(names.find(name), said.type()));
    for (String name : names.names()) {
      try {
        columns.add(column(name, described.get(name), declared.get(columns.size()), options));
      } catch (IllegalArgumentException e) {
        throw changed();
      }
    }
    rowSchema =
        new RowSchema(columns.stream().map(TypedColumn::column).toList(), RowSchema.Extent.NAMED);
  }

  static Map<String, Object> describe(Dialect dialect, RowWidth width, List<TypedColumn> columns) {
    Map<String, Object> described = new LinkedHashMap<>();
    columns.forEach(each -> described.put(each.column().name(), describe(each)));
    Map<String, Object> layout = new LinkedHashMap<>();
    layout.put("delimiter", dialect.delimiter());
    layout.put("quote", dialect.quoteText());
    if (dialect.escapes()) {
      layout.put("escape", "\\");
    }
    if (dialect.spaced()) {
      layout.put("spaced", true);
    }
    if (width.least() < width.columns()) {
      layout.put("least_cells", (long) width.least());
    }
    if (!width.takesBlanks()) {
      layout.put("no_spare_cells", true);
    }
    layout.put("columns", described);
    return layout;
  }

  /** The layout of records that are objects of cells by their columns' names, in place of lines. */
  public static Map<String, Object> describeNamedCells(List<TypedColumn> columns) {
    Map<String, Object> layout =
        describe(
            new Dialect(",", '"', false, false),
            new RowWidth(columns.size(), columns.size(), true),
            columns);
    layout.put(NAMED_CELLS, true);
    return layout;
  }

  public static boolean hasNamedCells(Map<?, ?> layout) {
    return layout.containsKey(NAMED_CELLS);
  }

  /** Such a record as the line that its layout reads, or null if it has a cell of no column. */
  public static @Nullable String lineOf(Map<?, ?> cells, Map<?, ?> layout) {
    if (!(layout.get("columns") instanceof Map<?, ?> names)
        || !names.keySet().containsAll(cells.keySet())) {
      return null;
    }
    return names.keySet().stream()
        .map(cells::get)
        .map(cell -> cell == null ? "" : '"' + Values.text(cell).replace("\"", "\"\"") + '"')
        .collect(Collectors.joining(","));
  }

  private static Object describe(TypedColumn column) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("type", column.column().type().toString());
    Conversion conversion = column.conversion();
    if (conversion != null && conversion.numbers() != NumberText.PLAIN) {
      details.put("decimal_mark", conversion.numbers().mark());
    } else if (conversion != null && !conversion.formats().isEmpty()) {
      details.put("format", conversion.formats().stream().map(String::valueOf).toList());
    }
    return details.size() == 1 ? column.column().type().toString() : details;
  }

  private static TypedColumn column(
      String name, @Nullable Object described, @Nullable Type declared, ReadOptions options) {
    Map<?, ?> details =
        described instanceof Map<?, ?> given ? given : Map.of("type", String.valueOf(described));
    Type found = Type.valueOf(String.valueOf(details.get("type")).toUpperCase(Locale.ROOT));
    Type type =
        Objects.requireNonNullElse(
            declared, options.types() == ReadOptions.Inference.LOCK_ALL ? Type.STRING : found);
    List<?> formats =
        type == found && details.get("format") instanceof List<?> given ? given : List.of();
    Conversion conversion =
        type == Type.STRING || type == Type.ANY
            ? null
            : new Conversion(
                type,
                details.get("decimal_mark") instanceof String mark
                    ? (mark.equals(",") ? NumberText.COMMA : NumberText.POINT)
                    : NumberText.PLAIN,
                formats.stream().map(format -> TimePattern.of(String.valueOf(format))).toList(),
                ZoneOffset.UTC);
    Set<String> nulls = options.nulls() == null ? Set.of() : Set.copyOf(options.nulls());
    return new TypedColumn(new Column(name, type), conversion, nulls, 0, Map.of());
  }

  private DataRefusal changed() {
    return file.refusal("its \"layout\" is not as Refinery wrote it; put it back as it was");
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<TypedColumn> columns() {
    return List.copyOf(columns);
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public RowCursor open() {
    Iterator<byte[]> records = lines.records();
    FieldsReader reader = reader();
    return new RowCursor() {
      private byte[] last = new byte[0];

      @Override
      public @Nullable Reading next() {
        if (!records.hasNext()) {
          return null;
        }
        last = records.next();
        return reader.read(last);
      }

      @Override
      public String text() {
        return Utf8.show(last);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public FieldsReader reader() {
    return record -> {
      Tokenizer tokenizer = new Tokenizer(new ByteWindow(record), dialect);
      Cells cells =
          Objects.requireNonNullElse(
              tokenizer.next(), new Cells(record, new int[1], dialect, null));
      Cells more = cells.fault() == null ? tokenizer.next() : null;
      return more == null
          ? DelimitedSource.read(cells, width, rowSchema, columns)
          : new Reading.Unreadable("it has a line break outside quotes");
    };
  }

  @Override
  public String asItCame(Fields record) {
    return Json.write(Utf8.show(record.bytes()));
  }

  @Override
  public Map<String, Object> layout() {
    return describe(dialect, width, columns);
  }

  @Override
  public void close() {
    lines.close();
  }
}
