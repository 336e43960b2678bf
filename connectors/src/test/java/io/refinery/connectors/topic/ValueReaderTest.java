package io.refinery.connectors.topic;

import static io.refinery.connectors.avro.Samples.show;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireSchema;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValueReaderTest {
  @TempDir Path data;
  private LocalRegistry server;
  private SchemaRegistry registry;

  @BeforeEach
  void start() throws IOException {
    server = LocalRegistry.start(data, 0);
    registry = new SchemaRegistry(server.url());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private String read(Format format, String options, String record) {
    ReadOptions bound = Binder.bind(Documents.parse("{" + options + "}"), ReadOptions.class);
    return show(new ValueReader(registry, "in", format, bound).read(record.getBytes(UTF_8)));
  }

  @Test
  void cellsAreNamedByTheColumnsAHeaderOrTheirPlaces() {
    assertThat(read(Format.CSV, "columns: {id: string, note: string}", "007,\"a,\"\"b\nc\"\r\n"))
        .isEqualTo("{'id':'007','note':'a,\\'b\\nc'}");
    assertThat(read(Format.CSV, "delimiter: ;, nulls: [NA]", "1;NA;;\"\""))
        .isEqualTo("{'column_1':'1','column_2':null,'column_3':null,'column_4':''}");
    assertThat(read(Format.TSV, "header: true", "\uFEFFa\tb\n1\t2")).isEqualTo("{'a':'1','b':'2'}");
  }

  @Test
  void aRecordThatIsNotOneRowIsUnreadable() {
    String two = "columns: {a: string, b: string}";
    assertThat(read(Format.CSV, two, "1,2,3"))
        .isEqualTo("it has 3 cells, and the source names 2 columns");
    assertThat(read(Format.CSV, two, "1")).startsWith("it has 1 cells");
    assertThat(read(Format.CSV, two, "a,b")).contains("names of the columns");
    assertThat(read(Format.CSV, two, "1,2\n3,4")).contains("several lines");
    assertThat(read(Format.CSV, two, "1,\"2")).contains("never closed");
  }

  @Test
  void bytesOfAnotherFormatSayWhatTheyLookLike() {
    registry.register(
        "in-value",
        WireSchema.parse(new SchemaText(SchemaType.PROTOBUF, "syntax = \"proto3\"; message A {}")));
    String protobuf = "\0\0\0\0\1\0";
    for (Format format : List.of(Format.JSON, Format.AVRO, Format.CSV, Format.TEXT)) {
      assertThat(read(format, "", protobuf))
          .endsWith(
              "it looks like Protobuf with a schema in the registry, which format: protobuf reads");
    }
    assertThat(read(Format.PROTOBUF, "", "{\"a\":1}"))
        .endsWith("it looks like JSON, which format: json reads");
    assertThat(read(Format.CSV, "", "{\"a\":1,\"b\":2}")).contains("it looks like JSON");
    assertThat(read(Format.JSON, "", "1,Ann,2")).contains("it looks like CSV");
    assertThat(FormatGuess.of("a;1,5;2,5".getBytes(UTF_8), null).delimiter()).isEqualTo(";");
    assertThat(read(Format.JSON, "", "Well, no")).contains("it looks like plain text");
    assertThat(read(Format.JSON, "", "level=info db=shop"))
        .contains("it looks like a line of a log");
    assertThat(read(Format.JSON, "", "\b\1")).contains("binary data");
    assertThat(read(Format.JSON, "", "{\"a\":")).doesNotContain("looks like");
  }

  @Test
  void aListWithASchemaIsSeveralRowsToo() {
    registry.register(
        "in-value", WireSchema.parse(new SchemaText(SchemaType.JSON, "{\"type\":\"array\"}")));
    Reading list =
        new ValueReader(registry, "in", Format.JSON, ReadOptions.DEFAULTS)
            .read("\0\0\0\0\1[{\"a\":1},{\"a\":2}]".getBytes(UTF_8));

    assertThat(((Fields) list).rows(new Origin.Numbered(1))).hasToString("[{\"a\":1}, {\"a\":2}]");
  }

  @Test
  void onlyARecordThatNeedsItsSchemaWaitsForTheRegistry() {
    server.close();

    assertThat(read(Format.JSON, "", "{\"a\":1}")).isEqualTo("{'a':1}");
    assertThat(read(Format.JSON, "", "\0\0\0\0\1\2")).contains("it looks like Avro or Protobuf");
    assertThatThrownBy(() -> read(Format.JSON, "", "\0\0\0\0\1{}"))
        .isInstanceOf(UnavailableException.class);
    assertThatThrownBy(() -> read(Format.PROTOBUF, "", "\0\0\0\0\1\0"))
        .isInstanceOf(UnavailableException.class);
  }
}
