package io.refinery.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Schemas and records for tests, made with Avro's own library. Single quotes stand for double. */
public final class Samples {
  private Samples() {}

  public static Schema schema(String json) {
    return AvroTypes.parser().parse(json.replace('\'', '"'));
  }

  /** A record of fields written as {@code name: type}, with any attributes after the type. */
  public static Schema record(String... fields) {
    return schema(
        Arrays.stream(fields)
            .map(field -> "{'name':'" + field.replaceFirst(": ", "','type':") + "}")
            .collect(Collectors.joining(",", "{'type':'record','name':'R','fields':[", "]}")));
  }

  public static String logical(String base, String name) {
    return "{'type':'%s','logicalType':'%s'}".formatted(base, name);
  }

  public static String decimal(int precision, int scale) {
    return "{'type':'bytes','logicalType':'decimal','precision':%d,'scale':%d}"
        .formatted(precision, scale);
  }

  /** The binary form of a value that is given in Avro's JSON form. */
  public static byte[] binary(Schema schema, String json) {
    try {
      return encode(
          schema,
          new GenericDatumReader<>(schema)
              .read(null, DecoderFactory.get().jsonDecoder(schema, json.replace('\'', '"'))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] encode(Schema schema, Object datum) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(datum, EncoderFactory.get().directBinaryEncoder(out, null));
    return out.toByteArray();
  }

  static Object decode(Schema schema, byte[] bytes) throws IOException {
    return new GenericDatumReader<>(schema)
        .read(null, DecoderFactory.get().binaryDecoder(bytes, null));
  }

  /** The row as JSON with single quotes, or why it cannot be read. */
  public static String show(Reading reading) {
    return reading instanceof Fields fields
        ? new Row(fields, new Origin.Numbered(1)).toString().replace('"', '\'')
        : ((Reading.Unreadable) reading).reason();
  }

  public static Reading json(String json) {
    return new JsonRowReader().read(json.replace('\'', '"').getBytes(UTF_8));
  }
}
