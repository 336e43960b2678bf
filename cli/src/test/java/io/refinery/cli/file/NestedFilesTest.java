package io.refinery.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedFilesTest {
  private static final Schema ORDER =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "Order", "fields": [
                {"name": "home", "type": {"type": "record", "name": "Address", "fields": [
                  {"name": "zip", "type": "string"}, {"name": "floor", "type": "int"}]}},
                {"name": "work", "type": "Address"},
                {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": [
                  {"name": "weight", "type": "float"}, {"name": "note", "type": "string"}]}}}]}""");
  private static final String RECORD =
      """
      {"home":{"zip":"150","floor":2},"work":{"zip":"7010","floor":1},"lines":[{"weight":0.5,"note":"x"}]}""";

  @ParameterizedTest
  @ValueSource(strings = {"out.avro", "out.parquet"})
  void fieldsThatNoStepWroteKeepTheirTypes(String name, @TempDir Path folder) throws IOException {
    try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>(ORDER))) {
      file.create(ORDER, folder.resolve("in.avro").toFile())
          .append(
              new GenericDatumReader<>(ORDER)
                  .read(null, DecoderFactory.get().jsonDecoder(ORDER, RECORD)));
    }
    Desk desk = new Desk(folder);

    desk.run(
        "run",
        """
        source: {file: in.avro}
        steps:
          - {op: convert, column: home.zip, to: integer}
          - {op: rename, column: "lines[*].weight", to: kg}
          - {op: drop, column: "lines[*].note"}
        """,
        "--output @" + name);

    try (RowSource written = FileFormats.read(folder.resolve(name), ReadOptions.DEFAULTS);
        RowCursor rows = written.open()) {
      Fields record = (Fields) rows.next();
      Schema schema = AvroTypes.writerOf(record);
      assertThat(new Row(record, new Origin.Numbered(1)))
          .hasToString(
              "{\"home\":{\"zip\":150,\"floor\":2},\"work\":{\"zip\":\"7010\",\"floor\":1},\"lines\":[{\"kg\":0.5}]}");
      assertThat(fieldsOf(schema.getField("home").schema()))
          .containsExactly("zip long or null", "floor int");
      assertThat(fieldsOf(schema.getField("work").schema()))
          .containsExactly("zip string", "floor int");
      assertThat(fieldsOf(schema.getField("lines").schema().getElementType()))
          .containsExactly("kg float");
    }
  }

  private static List<String> fieldsOf(Schema record) {
    return record.getFields().stream()
        .map(field -> field.name() + " " + AvroTypes.describe(field.schema()))
        .toList();
  }
}
