package io.refinery.stream.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record for a target, the rejects or the shuffle.
 *
 * @param partition null where the key picks it; a target's is taken modulo its count when sent
 * @param timestamp negative where it has its source record's
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every record.
public record OutputRecord(
    String topic,
    @Nullable Integer partition,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers,
    long timestamp) {
  public static final long SOURCES_TIMESTAMP = -1;

  public OutputRecord(
      String topic,
      @Nullable Integer partition,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> headers) {
    this(topic, partition, key, value, headers, SOURCES_TIMESTAMP);
  }
}
