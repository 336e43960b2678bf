package io.refinery.contracts.codec;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gives a record of release 0.1, which starts with the byte 1, its schema's fingerprint. */
final class HeaderMigration {
  private static final byte FIRST_RELEASE = 1;

  private final byte @Nullable [] header;

  /** The header is null for a kind of record that the release did not have. */
  HeaderMigration(byte @Nullable [] header) {
    this.header = header;
  }

  byte[] convert(byte[] stored) {
    if (header == null || stored.length == 0 || stored[0] != FIRST_RELEASE) {
      return stored;
    }
    return ByteBuffer.allocate(header.length + stored.length - 1)
        .put(header)
        .put(stored, 1, stored.length - 1)
        .array();
  }
}
