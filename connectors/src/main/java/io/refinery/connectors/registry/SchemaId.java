package io.refinery.connectors.registry;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The prefix of Confluent's wire format: a zero and a number of four bytes, or a one and a GUID. A
 * header that names a schema holds the same bytes.
 */
record SchemaId(int number, @Nullable UUID guid) {
  private static final int NUMBERED_LENGTH = 5;
  private static final int GUID_LENGTH = 17;

  static SchemaId numbered(int number) {
    return new SchemaId(number, null);
  }

  /** The id with which the bytes start, if they do. */
  static @Nullable SchemaId startOf(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (bytes.length >= NUMBERED_LENGTH && bytes[0] == 0) {
      return numbered(in.getInt(1));
    }
    return bytes.length >= GUID_LENGTH && bytes[0] == 1
        ? new SchemaId(0, new UUID(in.getLong(1), in.getLong(1 + Long.BYTES)))
        : null;
  }

  static byte[] prefix(int number) {
    return ByteBuffer.allocate(NUMBERED_LENGTH).putInt(1, number).array();
  }

  int length() {
    return guid == null ? NUMBERED_LENGTH : GUID_LENGTH;
  }

  @Override
  public String toString() {
    return String.valueOf(guid == null ? number : guid);
  }
}
