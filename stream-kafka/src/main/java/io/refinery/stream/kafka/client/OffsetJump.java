package io.refinery.stream.kafka.client;

import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Tells a task that its source goes on at another offset than the one after its last record. It is
 * the header of an empty record, and so keeps its place among the others. No producer can make it,
 * as it never exists as bytes.
 *
 * @param missed how many of the offsets that are passed may have held a record
 */
public record OffsetJump(long to, long missed) implements Header {
  private static final String HEADER = "refinery.jump";

  public static @Nullable OffsetJump in(Headers headers) {
    return headers.lastHeader(HEADER) instanceof OffsetJump jump ? jump : null;
  }

  @Override
  public String key() {
    return HEADER;
  }

  @Override
  public byte @Nullable [] value() {
    return null;
  }
}
