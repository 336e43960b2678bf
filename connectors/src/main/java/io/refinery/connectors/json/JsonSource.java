package io.refinery.connectors.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.RecordSurvey;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.RetypedFields;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file of JSON objects: an array of them, one on each line, or one after the other. */
public final class JsonSource implements RowSource {
  private static final int PROBE = 64 * 1024;

  private final TextFile text;
  private final JsonRecords.Layout layout;
  private final String path;
  private final RowSchema rowSchema;
  private final List<TypedColumn> columns;
  private final List<String> notes = new ArrayList<>();
  private final boolean retypes;

  private JsonSource(TextFile text, JsonRecords.Layout layout, ReadOptions options) {
    this.text = text;
    this.layout = layout;
    path = pathOf(options);
    RecordSurvey survey = new RecordSurvey(options);
    JsonRecords records = new JsonRecords(text, layout, path);
    survey.addAll(new Cursor(records, new JsonRowReader()));
    TypeInference.Result result = survey.result();
    List<Column> seen = survey.withContents(result.rowSchema(survey.extent())).columns();
    rowSchema = new RowSchema(seen.stream().map(Column::asTypedByRecord).toList(), survey.extent());
    columns = result.columns();
    notes.addAll(result.notes());
    if (path.isEmpty() && layout == JsonRecords.Layout.VALUES && survey.records() == 1) {
      columns.stream()
          .map(TypedColumn::column)
          .filter(column -> column.type() == Type.LIST)
          .findFirst()
          .ifPresent(
              list ->
                  notes.add(
                      "the file is one object, and so one row; records: "
                          + Values.quote(list.name())
                          + " makes rows of that list, and so does explode"));
    }
    if (records.wasCutOff()) {
      notes.add("the array is never closed, so the file may have been cut off");
    }
    retypes =
        options.types() == ReadOptions.Inference.INFER
            || options.nulls() != null
            || result.needsDateFormat();
  }

  private String pathOf(ReadOptions options) {
    String given = options.records();
    if (given != null) {
      return given;
    } else if (layout != JsonRecords.Layout.VALUES || !ListFinder.startsWithFeatures(text.open())) {
      return "";
    }
    notes.add(
        "the file is GeoJSON, and each feature is a row; records: \"\" reads it as one object");
    return "features";
  }

  public static RowSource open(TextFile text, Format format, ReadOptions options) {
    return new JsonSource(text, layoutOf(text.beginning(PROBE), format), options);
  }

  /** People give either extension to either layout, so the first line has the last word. */
  private static JsonRecords.Layout layoutOf(String beginning, Format format) {
    // What stands before the JSON, such as a comment, is rejected and decides nothing.
    List<String> lines =
        beginning
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .dropWhile(line -> !line.startsWith("[") && !line.startsWith("{"))
            .limit(2)
            .toList();
    String first = lines.isEmpty() ? "" : lines.get(0);
    boolean wholeLine = lines.size() == 2 && !(Json.parse(first) instanceof Failure);
    if (first.startsWith("[")) {
      return wholeLine && format == Format.JSONL
          ? JsonRecords.Layout.LINES
          : JsonRecords.Layout.ARRAY;
    }
    boolean spread = first.equals("{");
    return wholeLine || (format == Format.JSONL && !spread)
        ? JsonRecords.Layout.LINES
        : JsonRecords.Layout.VALUES;
  }

  @Override
  public RowSchema rowSchema() {
    return rowSchema;
  }

  @Override
  public List<TypedColumn> columns() {
    return columns;
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public Charset encoding() {
    return text.charset();
  }

  @Override
  public RowCursor open() {
    return new Cursor(new JsonRecords(text, layout, path), reader());
  }

  @Override
  public FieldsReader reader() {
    return retypes ? RetypedFields.reader(new JsonRowReader(), columns) : new JsonRowReader();
  }

  @Override
  public String asItCame(Fields record) {
    // Valid JSON has line breaks only between its tokens.
    return new String(record.bytes(), UTF_8).replaceAll("[\r\n]\\s*", "");
  }

  @Override
  public void close() {
    text.file().close();
  }

  private static final class Cursor implements RowCursor {
    private final JsonRecords records;
    private final FieldsReader reader;
    private byte[] last = new byte[0];

    Cursor(JsonRecords records, FieldsReader reader) {
      this.records = records;
      this.reader = reader;
    }

    @Override
    public @Nullable Reading next() {
      byte[] record = records.next();
      if (record == null) {
        return null;
      }
      last = record;
      String fault = records.fault();
      return fault == null ? reader.read(record) : new Reading.Unreadable(fault);
    }

    @Override
    public String text() {
      return Utf8.show(last);
    }

    @Override
    public void close() {}
  }
}
