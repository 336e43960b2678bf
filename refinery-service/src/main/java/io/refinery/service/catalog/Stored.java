package io.refinery.service.catalog;

import io.refinery.service.stream.topic.AvroCodec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.specific.SpecificRecord;

/** Turns any of control's records into bytes and back. */
public final class Stored {
  /** What a broker takes by default, less room for a key and headers. */
  private static final int LARGEST = 1_000_000;

  private static final Map<Class<?>, AvroCodec<SpecificRecord>> CODECS = new ConcurrentHashMap<>();

  private Stored() {}

  public static byte[] encode(SpecificRecord record) {
    return codec(record.getClass()).encode(record);
  }

  public static boolean fits(SpecificRecord record) {
    return encode(record).length <= LARGEST;
  }

  public static <T extends SpecificRecord> T decode(byte[] bytes, Class<T> type) {
    return type.cast(codec(type).decode(bytes));
  }

  @SuppressWarnings(
      "unchecked") // Each codec only ever meets records of the class it is kept under.
  private static AvroCodec<SpecificRecord> codec(Class<? extends SpecificRecord> type) {
    return CODECS.computeIfAbsent(type, unused -> new AvroCodec<>((Class<SpecificRecord>) type));
  }
}
