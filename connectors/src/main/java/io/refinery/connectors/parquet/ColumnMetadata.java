package io.refinery.connectors.parquet;

import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.avro.FieldDraft;
import io.refinery.engine.row.Column;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.avro.Schema;

/** What columns are said to hold and mean. Parquet has no place for it but a footer's own keys. */
record ColumnMetadata(Map<String, String> footer) {
  // A later form of these keys takes another number.
  private static final String OF_FILE = "refinery.1.description";
  private static final String DESCRIPTION = OF_FILE + ".";
  private static final String MEANING = "refinery.1.meaning.";

  static ColumnMetadata of(Schema record) {
    Map<String, String> footer = new TreeMap<>();
    footer.put(OF_FILE, record.getDoc());
    for (Column column : AvroTypes.rowSchema(List.of(record)).columns()) {
      footer.put(DESCRIPTION + column.name(), column.description());
      footer.put(MEANING + column.name(), column.meaning());
    }
    footer.values().removeIf(Objects::isNull);
    return new ColumnMetadata(footer);
  }

  FieldDraft describe(FieldDraft field) {
    String name = field.column();
    return field.holding(name, footer.get(DESCRIPTION + name), footer.get(MEANING + name));
  }
}
