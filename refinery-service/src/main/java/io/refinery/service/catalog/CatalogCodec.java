package io.refinery.service.catalog;

import io.refinery.contracts.codec.AvroCodec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.specific.SpecificRecord;

/** Turns control's records, of whatever kind, into bytes and back. */
public final class CatalogCodec {
  private static final Map<Class<?>, AvroCodec<?>> CODECS = new ConcurrentHashMap<>();

  /** What a broker takes by default, less room for a key and headers. */
  private static final int LARGEST = 1_000_000;

  private CatalogCodec() {}

  public static byte[] encode(SpecificRecord record) {
    return codec(record.getClass()).encode(record);
  }

  public static boolean fits(SpecificRecord record) {
    return encode(record).length <= LARGEST;
  }

  public static <T extends SpecificRecord> T decode(byte[] bytes, Class<T> type) {
    return type.cast(codec(type).decode(bytes));
  }

  private static AvroCodec<?> codec(Class<? extends SpecificRecord> type) {
    return CODECS.computeIfAbsent(type, unused -> new AvroCodec<>(type));
  }
}
