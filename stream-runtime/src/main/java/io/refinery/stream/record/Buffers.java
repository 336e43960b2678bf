package io.refinery.stream.record;

import io.refinery.contracts.stored.stream.StoredHeader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a Kafka record as Avro holds them, and back. */
public final class Buffers {
  private Buffers() {}

  public static @Nullable ByteBuffer of(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }

  public static byte @Nullable [] bytes(@Nullable ByteBuffer buffer) {
    return buffer == null ? null : array(buffer);
  }

  public static byte[] array(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }

  public static List<StoredHeader> storedHeaders(List<Header> headers) {
    List<StoredHeader> stored = new ArrayList<>(headers.size());
    headers.forEach(header -> stored.add(new StoredHeader(header.key(), of(header.value()))));
    return stored;
  }

  public static List<Header> headers(List<StoredHeader> stored) {
    List<Header> headers = new ArrayList<>(stored.size());
    stored.forEach(header -> headers.add(new Header(header.getName(), bytes(header.getValue()))));
    return headers;
  }
}
