package io.refinery.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.OutputFile;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes rows to a file in the format of its name, and reads them back as values. */
final class Written {
  private Written() {}

  static Row row(Map<String, ?> values) {
    return Row.of(
        Shape.of(List.copyOf(values.keySet())),
        new ArrayList<Object>(values.values()),
        new Origin.Numbered(1));
  }

  /** Names and values in turn. */
  static Map<String, Object> object(Object... parts) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < parts.length; i += 2) {
      object.put((String) parts[i], parts[i + 1]);
    }
    return object;
  }

  static RowSink sink(Path file, RowSchema rowSchema) {
    return FileFormats.write(
        OutputFile.create(file), FileFormats.byExtension(file), rowSchema, true);
  }

  static Path write(Path file, List<? extends Map<String, ?>> rows) {
    return write(file, sink(file, RowSchema.UNKNOWN), rows.stream().map(Written::row).toList());
  }

  static Path write(Path file, RowSink sink, List<Row> rows) {
    try (sink) {
      rows.forEach(row -> assertThat(sink.write(row)).isNull());
      sink.finish();
      sink.commit();
    }
    return file;
  }

  /** As a flow without steps would. */
  static Path copy(Path from, Path to) {
    try (RowSource source = FileFormats.read(from, ReadOptions.DEFAULTS)) {
      return write(to, sink(to, source.rowSchema()), rows(source));
    }
  }

  static List<Map<String, Object>> values(Path file) {
    try (RowSource source = FileFormats.read(file, ReadOptions.DEFAULTS)) {
      return rows(source).stream().map(Row::toObject).toList();
    }
  }

  static RowSchema rowSchema(Path file) {
    try (RowSource source = FileFormats.read(file, ReadOptions.DEFAULTS)) {
      return source.rowSchema();
    }
  }

  private static List<Row> rows(RowSource source) {
    List<Row> rows = new ArrayList<>();
    try (RowCursor cursor = source.open()) {
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        assertThat(reading).isInstanceOf(Fields.class);
        rows.add(new Row((Fields) reading, new Origin.Numbered(rows.size() + 1L)));
      }
    }
    return rows;
  }
}
