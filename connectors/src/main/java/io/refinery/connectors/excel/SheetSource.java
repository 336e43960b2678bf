package io.refinery.connectors.excel;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.delimited.Outline;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table in a sheet of an .xlsx workbook. The workbook is read once, and its rows wait on disk.
 */
public final class SheetSource implements RowSource {
  private static final int MOST_NOTES = 10;

  private final List<String> notes = new ArrayList<>();
  private final SheetTable table;
  private final Outline outline;
  private final List<SheetColumn> columns = new ArrayList<>();
  private final RowSchema rowSchema;

  private SheetSource(InputFile file, SheetTable table, ReadOptions options) {
    this.table = table;
    CellRange area = CellRange.of(options.range(), file);
    Workbook.read(file, options, area, notes, table::add);
    outline = table.outline(file, area, options);
    notes.addAll(outline.notes());
    settleColumns(options);
    rowSchema =
        new RowSchema(columns().stream().map(TypedColumn::column).toList(), RowSchema.Extent.NAMED);
  }

  /** Closes the file. */
  public static RowSource open(InputFile file, ReadOptions options) {
    SheetTable table = new SheetTable(file.name());
    try (file) {
      return new SheetSource(file, table, options);
    } catch (RuntimeException e) {
      table.close();
      throw e;
    }
  }

  private void settleColumns(ReadOptions options) {
    TypeInference inference = new TypeInference(options, TypeInference.Input.TYPED);
    List<String> nulls = Objects.requireNonNullElse(options.nulls(), List.of());
    List<SheetColumn.Census> censuses =
        outline.columns().stream()
            .map(
                column ->
                    new SheetColumn.Census(inference.column(SheetTable.nameOf(column)), nulls))
            .toList();
    for (Iterator<byte[]> records = table.records(); records.hasNext(); ) {
      SheetRow row = SheetRow.decode(records.next());
      if (row.fault() == null && outline.isRow(row.number())) {
        for (int column = 0; column < censuses.size(); column++) {
          censuses.get(column).add(row.cell(table.left() + column));
        }
      }
    }
    TypeInference.Result stored = inference.result();
    notes.addAll(stored.notes());
    Set<String> declared = new HashSet<>();
    options
        .columns()
        .forEach((name, said) -> declared.add(said.type() == null ? "" : Text.fold(name)));
    for (int column = 0; column < censuses.size(); column++) {
      TypedColumn own = stored.columns().get(column);
      SheetColumn.Census census = censuses.get(column);
      boolean isDeclared = declared.contains(Text.fold(own.column().name()));
      boolean infers = options.types() == ReadOptions.Inference.INFER;
      columns.add(census.settle(own, outline.columns().get(column), isDeclared, infers));
      String note = isDeclared || options.types() != null ? null : census.note(columns.get(column));
      if (note != null && notes.size() < MOST_NOTES) {
        notes.add(note);
      }
    }
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<TypedColumn> columns() {
    return columns.stream().map(SheetColumn::typed).toList();
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public RowCursor open() {
    return new Cursor();
  }

  @Override
  public FieldsReader reader() {
    return record -> read(SheetRow.decode(record), record);
  }

  @Override
  public String asItCame(Fields record) {
    return asJson(SheetRow.decode(record.bytes()));
  }

  @Override
  public void close() {
    table.close();
  }

  private Reading read(SheetRow row, byte[] record) {
    return row.fault() == null ? new SheetFields(row, record) : new Reading.Unreadable(row.fault());
  }

  private String asJson(SheetRow row) {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    rowSchema.names().forEach(name -> cells.put(name, row.cell(table.left() + cells.size())));
    return Json.write(cells);
  }

  private final class SheetFields implements Fields {
    private final SheetRow row;
    private final byte[] record;

    SheetFields(SheetRow row, byte[] record) {
      this.row = row;
      this.record = record;
    }

    @Override
    public Shape shape() {
      return rowSchema.shape();
    }

    @Override
    public @Nullable Object value(int field) {
      return columns.get(field).value(row, table.left() + field);
    }

    @Override
    public @Nullable String spelling(int field) {
      return row.text(table.left() + field);
    }

    @Override
    public byte[] bytes() {
      return record;
    }
  }

  private final class Cursor implements RowCursor {
    private final Iterator<byte[]> records = table.records();
    private long line = outline.firstLine();
    private byte[] record = new byte[0];
    private SheetRow row = new SheetRow(0, List.of(), null);

    @Override
    public @Nullable Reading next() {
      while ((row.number() < line || outline.passedOver().get(row.number())) && records.hasNext()) {
        record = records.next();
        row = SheetRow.decode(record);
      }
      if (row.number() < line || row.number() >= outline.endLine()) {
        return null;
      } else if (columns.size() == 1 && row.number() > line) {
        // Between the rows of a single column, an empty one is a null.
        SheetRow empty = new SheetRow((int) line++, List.of(), null);
        return read(empty, empty.encode().toArray());
      }
      line = row.number() + 1L;
      return read(row, record);
    }

    @Override
    public String text() {
      return asJson(row);
    }

    @Override
    public void close() {}
  }
}
