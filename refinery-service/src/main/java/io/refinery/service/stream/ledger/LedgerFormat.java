package io.refinery.service.stream.ledger;

import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.service.AvroCodec;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** The ledger's entries. Each partition has one position, and one entry for each open reject. */
final class LedgerFormat {
  static final AvroCodec<StoredPosition> POSITIONS = new AvroCodec<>(StoredPosition.class);
  static final AvroCodec<StoredReject> REJECTS = new AvroCodec<>(StoredReject.class);

  static final StoredPosition BEGINNING =
      new StoredPosition(
          0, 0L, 0L, 0L, 0L, Map.of(), Map.of(), false, false, List.of(), 0L, 0L, Map.of(), null);

  private static final byte POSITION = 'p';
  private static final byte REJECT = 'r';

  private LedgerFormat() {}

  static byte[] positionKey() {
    return new byte[] {POSITION};
  }

  static byte[] rejectKey(long row) {
    return ByteBuffer.allocate(1 + Long.BYTES).put(REJECT).putLong(row).array();
  }

  static boolean isPosition(byte[] key) {
    return key[0] == POSITION;
  }

  static boolean isReject(byte[] key) {
    return key[0] == REJECT;
  }
}
