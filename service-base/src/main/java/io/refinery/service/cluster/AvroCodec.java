package io.refinery.service.cluster;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;

/** One kind of stored record to and from bytes, after a byte for the format's version. */
public final class AvroCodec<T extends SpecificRecord> {
  private static final int FORMAT_VERSION = 1;
  private static final EncoderFactory ENCODERS = new EncoderFactory().configureBufferSize(512);

  private final String what;
  private final SpecificDatumWriter<SpecificRecord> writer;
  private final SpecificDatumReader<T> reader;

  public AvroCodec(Class<T> type) {
    what = "a " + type.getSimpleName() + " in Kafka";
    SpecificData model = SpecificData.getForClass(type);
    Schema schema = model.getSchema(type);
    // Generated code writes faster than a walk of the schema, but reads slower.
    SpecificData generated = new SpecificData();
    generated.setCustomCoders(true);
    writer = new SpecificDatumWriter<>(schema, generated);
    reader = new SpecificDatumReader<>(schema, schema, model);
  }

  public byte[] encode(SpecificRecord record) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(FORMAT_VERSION);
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
  public T decode(byte[] bytes) {
    if (bytes.length == 0 || bytes[0] != FORMAT_VERSION) {
      throw new IllegalArgumentException(what + " is in a format that this release does not know");
    }
    try {
      return reader.read(
          null, DecoderFactory.get().binaryDecoder(bytes, 1, bytes.length - 1, null));
    } catch (IOException | AvroRuntimeException e) {
      throw new IllegalArgumentException(what + " is damaged", e);
    }
  }
}
