package io.refinery.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What came of reading a file: its rows as JSON, its unreadable records, and the notes. */
record Read(List<String> rows, List<String> unreadable, String notes) {

  static Read of(Path file, String content, String options) {
    return of(file, content.getBytes(UTF_8), options);
  }

  static Read of(Path file, byte[] content, String options) {
    try {
      return of(Files.write(file, content), options);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Read of(Path file, String options) {
    List<String> rows = new ArrayList<>();
    List<String> unreadable = new ArrayList<>();
    ReadOptions bound = Binder.bind(Documents.parse("{" + options + "}"), ReadOptions.class);
    try (RowSource source = FileFormats.read(file, bound);
        RowCursor cursor = source.open()) {
      FieldsReader again = source.reader();
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        if (reading instanceof Fields fields) {
          rows.add(json(fields));
          assertThat(json((Fields) again.read(fields.bytes()))).isEqualTo(json(fields));
        } else {
          int row = rows.size() + unreadable.size() + 1;
          unreadable.add(
              row + ": " + cursor.text() + ": " + ((Reading.Unreadable) reading).reason());
        }
      }
      return new Read(rows, unreadable, String.join("\n", source.notes()));
    }
  }

  private static String json(Fields fields) {
    return new Row(fields, new Origin.Numbered(1)).toString();
  }
}
