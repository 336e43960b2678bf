package io.refinery.contracts.codec;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;

/**
 * One kind of stored record to and from Avro's single-object encoding. The fingerprint in it names
 * the writer's schema, so a record of an earlier release is resolved against today's.
 */
public final class AvroCodec<T extends SpecificRecord> {
  private static final byte[] SINGLE_OBJECT = {(byte) 0xC3, 0x01};
  private static final EncoderFactory ENCODERS = new EncoderFactory().configureBufferSize(512);

  private final String what;
  private final byte[] header;
  private final HeaderMigration migration;
  private final SpecificDatumWriter<SpecificRecord> writer;
  private final List<Format<T>> formats = new ArrayList<>();

  public AvroCodec(Class<T> type) {
    what = "a " + type.getSimpleName() + " in Kafka";
    SpecificData model = SpecificData.getForClass(type);
    Schema schema = model.getSchema(type);
    header = headerOf(schema);
    // Generated code writes faster than a walk of the schema, but reads slower.
    SpecificData generated = new SpecificData();
    generated.setCustomCoders(true);
    writer = new SpecificDatumWriter<>(schema, generated);
    formats.add(new Format<>(header, schema, schema, model));
    ReleasedSchemas.of(schema)
        .forEach(old -> formats.add(new Format<>(headerOf(old), old, schema, model)));
    migration =
        new HeaderMigration(ReleasedSchemas.first(schema).map(AvroCodec::headerOf).orElse(null));
  }

  public byte[] encode(SpecificRecord record) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(header);
    try {
      BinaryEncoder encoder = ENCODERS.binaryEncoder(bytes, null);
      writer.write(record, encoder);
      encoder.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Throws an {@link IllegalArgumentException} for bytes that this release cannot read. */
  public T decode(byte[] stored) {
    byte[] bytes = migration.convert(stored);
    for (Format<T> format : formats) {
      if (format.wrote(bytes)) {
        try {
          return format.read(bytes);
        } catch (IOException | AvroRuntimeException e) {
          throw new IllegalArgumentException(what + " is damaged", e);
        }
      }
    }
    throw new IllegalArgumentException(what + " is in a format that this release does not know");
  }

  private static byte[] headerOf(Schema schema) {
    return ByteBuffer.allocate(SINGLE_OBJECT.length + Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(SINGLE_OBJECT)
        .putLong(SchemaNormalization.parsingFingerprint64(schema))
        .array();
  }

  private static final class Format<T> {
    private final byte[] header;
    private final SpecificDatumReader<T> reader;

    Format(byte[] header, Schema written, Schema wanted, SpecificData model) {
      this.header = header;
      reader = new SpecificDatumReader<>(written, wanted, model);
    }

    boolean wrote(byte[] bytes) {
      return bytes.length >= header.length
          && Arrays.equals(bytes, 0, header.length, header, 0, header.length);
    }

    T read(byte[] bytes) throws IOException {
      int length = bytes.length - header.length;
      return reader.read(
          null, DecoderFactory.get().binaryDecoder(bytes, header.length, length, null));
    }
  }
}
