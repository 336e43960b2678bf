package io.refinery.service.stream.topic;

import io.refinery.contracts.stored.stream.StoredHeader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The parts of a Kafka record as Avro holds them, and back. */
public final class Buffers {
  private Buffers() {}

  public static @Nullable ByteBuffer of(byte @Nullable [] bytes) {
    return Utils.wrapNullable(bytes);
  }

  public static byte @Nullable [] bytes(@Nullable ByteBuffer buffer) {
    return Utils.toNullableArray(buffer);
  }

  public static List<StoredHeader> storedHeaders(List<Header> headers) {
    List<StoredHeader> stored = new ArrayList<>(headers.size());
    headers.forEach(header -> stored.add(new StoredHeader(header.key(), of(header.value()))));
    return stored;
  }

  public static List<Header> headers(List<StoredHeader> stored) {
    List<Header> headers = new ArrayList<>(stored.size());
    stored.forEach(
        header -> headers.add(new RecordHeader(header.getName(), bytes(header.getValue()))));
    return headers;
  }
}
