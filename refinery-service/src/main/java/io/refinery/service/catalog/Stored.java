package io.refinery.service.catalog;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;

/** Turns control's records into bytes and back: the format's version, then Avro. */
public final class Stored {
  private static final int FORMAT = 1;

  /** What a broker takes by default, less room for a key and headers. */
  private static final int LARGEST = 1_000_000;

  private Stored() {}

  public static byte[] encode(SpecificRecord record) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(FORMAT);
    try {
      new SpecificDatumWriter<SpecificRecord>(record.getSchema())
          .write(record, EncoderFactory.get().directBinaryEncoder(out, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  public static boolean fits(SpecificRecord record) {
    return encode(record).length <= LARGEST;
  }

  public static <T extends SpecificRecord> T decode(byte[] bytes, Class<T> type) {
    String what = "a " + type.getSimpleName() + " in Kafka ";
    if (bytes.length == 0 || bytes[0] != FORMAT) {
      throw new IllegalArgumentException(what + "is in a format that this release does not know");
    }
    try {
      return new SpecificDatumReader<>(type)
          .read(null, DecoderFactory.get().binaryDecoder(bytes, 1, bytes.length - 1, null));
    } catch (IOException | AvroRuntimeException e) {
      throw new IllegalArgumentException(what + "is damaged", e);
    }
  }
}
