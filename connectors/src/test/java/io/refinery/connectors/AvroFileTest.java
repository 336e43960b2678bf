package io.refinery.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.avro.AvroTypes;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFileTest {
  private static final Schema READING =
      AvroTypes.parser()
          .parse(
              """
          {"type": "record", "name": "reading", "fields": [
            {"name": "station", "type": "string", "doc": "Where it was taken"},
            {"name": "temp", "type": "int"}]}""");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
  void readsWhatAvroWritesInManyBlocks(String codec) throws IOException {
    assertThat(Read.of(written(codec), "").rows())
        .hasSize(500)
        .endsWith("{\"station\":\"s499\",\"temp\":-499}");
  }

  @Test
  void givesAvroTheSourcesOwnFieldsBack() throws IOException {
    Path copy = Written.copy(written("null"), folder.resolve("copy.avro"));

    try (DataFileReader<GenericRecord> reader =
        new DataFileReader<>(copy.toFile(), new GenericDatumReader<>())) {
      assertThat(reader.getSchema().getFields()).isEqualTo(READING.getFields());
      assertThat(reader.getSchema().getField("station").doc()).isEqualTo("Where it was taken");
      assertThat(reader.next()).hasToString("{\"station\": \"s0\", \"temp\": 0}");
    }
  }

  @Test
  void refusesAFileOfAnotherFormat() {
    assertThatThrownBy(() -> Read.of(folder.resolve("in.avro"), "a,b\n1,2\n", ""))
        .hasMessageContaining("does not start as a file of the format avro");
  }

  private Path written(String codec) throws IOException {
    Path file = folder.resolve("in.avro");
    try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer
          .setCodec(CodecFactory.fromString(codec))
          .setSyncInterval(1_000)
          .create(READING, file.toFile());
      for (int i = 0; i < 500; i++) {
        writer.append(
            new GenericRecordBuilder(READING).set("station", "s" + i).set("temp", -i).build());
      }
    }
    return file;
  }
}
