package io.refinery.connectors.avro;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.RecordSurvey;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.RetypedFields;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of an Avro or Parquet file, whose schema gives their types. */
public final class AvroFileSource implements RowSource {
  private final InputFile file;
  private final RecordInput input;
  private final ReadOptions options;
  private final FieldsReader stored;
  private final RowSchema rowSchema;
  private final List<String> notes;
  private final boolean retypes;
  private @Nullable List<TypedColumn> columns;

  public AvroFileSource(InputFile file, RecordInput input, ReadOptions options) {
    this.file = file;
    this.input = input;
    this.options = options;
    AvroReader records = new AvroReader(input.schema());
    stored = record -> records.read(record, 0);
    notes = new ArrayList<>(input.notes());
    boolean rereads = options.types() == ReadOptions.Inference.INFER || options.nulls() != null;
    RowSchema own = AvroTypes.rowSchema(List.of(input.schema()));
    if (rereads || !options.columns().isEmpty()) {
      TypeInference.Result found = survey();
      notes.addAll(found.notes());
      own = retyped(own, found.columns());
      columns = inOrderOf(own, found.columns());
      rereads |= found.needsDateFormat();
    }
    retypes = rereads;
    rowSchema = own;
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  /** The schema is enough for a run, so the values are counted only when this is asked. */
  @Override
  public synchronized List<TypedColumn> columns() {
    if (columns == null) {
      columns = inOrderOf(rowSchema, survey().columns());
    }
    return columns;
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public RowCursor open() {
    return new Cursor(reader());
  }

  @Override
  public FieldsReader reader() {
    return retypes ? RetypedFields.reader(stored, columns()) : stored;
  }

  @Override
  public String asItCame(Fields record) {
    return Json.write(
        new Row((Fields) stored.read(record.bytes()), new Origin.Numbered(0)).toObject());
  }

  @Override
  public void close() {
    file.close();
  }

  private TypeInference.Result survey() {
    RecordSurvey survey = new RecordSurvey(options);
    survey.addAll(new Cursor(stored));
    return survey.result();
  }

  /** The columns that are declared, or inferred from text, take that type. */
  private RowSchema retyped(RowSchema own, List<TypedColumn> found) {
    RowSchema changed = own;
    for (TypedColumn typed : found) {
      Column column = own.find(typed.column().name());
      if (column != null && typed.conversion() != null && column.type() != typed.column().type()) {
        changed = changed.with(column.withType(typed.column().type()));
      }
    }
    return changed;
  }

  private static List<TypedColumn> inOrderOf(RowSchema rowSchema, List<TypedColumn> found) {
    Map<String, TypedColumn> byName = new HashMap<>();
    found.forEach(typed -> byName.put(typed.column().name(), typed));
    List<TypedColumn> columns = new ArrayList<>();
    for (Column column : rowSchema.columns()) {
      TypedColumn typed = byName.get(column.name());
      columns.add(
          typed == null
              ? new TypedColumn(column, null, Set.of(), 0, Map.of())
              : new TypedColumn(
                  column, typed.conversion(), typed.nulls(), typed.values(), typed.losses()));
    }
    return List.copyOf(columns);
  }

  private final class Cursor implements RowCursor {
    private final FieldsReader reader;
    private RecordInput.@Nullable Pass pass;
    private byte[] last = new byte[0];

    Cursor(FieldsReader reader) {
      this.reader = reader;
    }

    @Override
    public @Nullable Reading next() {
      String fault;
      try {
        pass = pass == null ? input.open() : pass;
        byte[] record = pass.next();
        if (record == null) {
          return null;
        }
        fault = record.length > Limits.RECORD_BYTES ? ByteWindow.TOO_LONG : pass.fault();
        last = fault == null ? record : new byte[0];
      } catch (DataRefusal | DataFailure e) {
        throw e;
      } catch (IOException | RuntimeException | StackOverflowError e) {
        // The libraries answer damage with whatever exception it happens to lead to.
        throw file.damaged(input.format());
      }
      return fault == null ? reader.read(last) : new Reading.Unreadable(fault);
    }

    @Override
    public String text() {
      return Utf8.show(last);
    }

    @Override
    public void close() {}
  }
}
