package io.refinery.stream.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredReceipt;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * The ledger's entries. Each partition has one position, the receipt for its latest order, and one
 * entry for each reject that is open or stays on record.
 */
public final class LedgerFormat {
  public static final AvroCodec<StoredPosition> POSITIONS = new AvroCodec<>(StoredPosition.class);
  public static final AvroCodec<StoredReject> REJECTS = new AvroCodec<>(StoredReject.class);

  public static final AvroCodec<StoredSettled> SETTLED = new AvroCodec<>(StoredSettled.class);
  public static final AvroCodec<StoredReceipt> RECEIPTS = new AvroCodec<>(StoredReceipt.class);
  public static final StoredPosition BEGINNING =
      new StoredPosition(
          0, 0L, 0L, 0L, 0L, Map.of(), Map.of(), false, false, List.of(), 0L, 0L, Map.of(), null,
          Map.of(), 0L, 0L, Map.of(), 0L, 0L, 0L, false, false);

  private static final byte ORIGIN = 'o';
  private static final byte POSITION = 'p';
  private static final byte REJECT = 'r';
  private static final byte ON_RECORD = 's';
  private static final byte RECEIPT = 't';

  private LedgerFormat() {}

  static byte[] positionKey() {
    return new byte[] {POSITION};
  }

  static byte[] rejectKey(long row) {
    return ByteBuffer.allocate(1 + Long.BYTES).put(REJECT).putLong(row).array();
  }

  /** Its value is the key of the open reject that came from there. */
  static byte[] originKey(String topic, long offset) {
    byte[] name = topic.getBytes(UTF_8);
    return ByteBuffer.allocate(1 + Long.BYTES + name.length)
        .put(ORIGIN)
        .putLong(offset)
        .put(name)
        .array();
  }

  static byte[] settledKey(long row) {
    return ByteBuffer.allocate(1 + Long.BYTES).put(ON_RECORD).putLong(row).array();
  }

  static byte[] receiptKey() {
    return new byte[] {RECEIPT};
  }

  public static long rowOf(byte[] rejectKey) {
    return ByteBuffer.wrap(rejectKey).getLong(1);
  }

  public static boolean isSettled(byte[] key) {
    return key[0] == ON_RECORD;
  }

  public static boolean isReceipt(byte[] key) {
    return key[0] == RECEIPT;
  }

  public static boolean isPosition(byte[] key) {
    return key[0] == POSITION;
  }

  public static boolean isReject(byte[] key) {
    return key[0] == REJECT;
  }
}
