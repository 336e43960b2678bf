package io.refinery.service.stream.topic;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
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

  private final SpecificDatumWriter<T> writer;
  private final SpecificDatumReader<T> reader;

  public AvroCodec(Class<T> type) {
    SpecificData model = SpecificData.getForClass(type);
    Schema schema = model.getSchema(type);
    // Generated code writes faster than a walk of the schema, but reads slower.
    SpecificData generated = new SpecificData();
    generated.setCustomCoders(true);
    writer = new SpecificDatumWriter<>(schema, generated);
    reader = new SpecificDatumReader<>(schema, schema, model);
  }

  public byte[] encode(T record) {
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

  public T decode(byte[] bytes) {
    if (bytes[0] != FORMAT_VERSION) {
      throw new IllegalStateException("a newer release wrote this record, in format " + bytes[0]);
    }
    try {
      return reader.read(
          null, DecoderFactory.get().binaryDecoder(bytes, 1, bytes.length - 1, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
