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
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's entries. Each partition has one position, the receipt for its latest order, one
 * entry for each reject that is open or stays on record, and the position at which each version
 * took over.
 */
public final class LedgerFormat {
  public static final AvroCodec<StoredPosition> POSITIONS = new AvroCodec<>(StoredPosition.class);
  public static final AvroCodec<StoredReject> REJECTS = new AvroCodec<>(StoredReject.class);

  public static final AvroCodec<StoredSettled> SETTLED = new AvroCodec<>(StoredSettled.class);
  public static final AvroCodec<StoredReceipt> RECEIPTS = new AvroCodec<>(StoredReceipt.class);
  public static final StoredPosition BEGINNING =
      StoredPosition.newBuilder()
          .setVersion(0)
          .setRead(0)
          .setOut(0)
          .setFiltered(0)
          .setRejected(0)
          .setRejectedByStep(Map.of())
          .setOffsets(Map.of())
          .setPartlyOut(false)
          .setPartlyRejected(false)
          .setLines(List.of())
          .setFirstHeld(0)
          .setNextHeld(0)
          .setStepTimes(Map.of())
          .setFailure(null)
          .setOpenWindows(false)
          .build();

  private static final byte TAKEOVER = 'b';
  private static final byte ORIGIN = 'o';
  private static final byte POSITION = 'p';
  private static final byte REJECT = 'r';
  private static final byte ON_RECORD = 's';
  private static final byte RECEIPT = 't';

  private LedgerFormat() {}

  static byte[] positionKey() {
    return new byte[] {POSITION};
  }

  /** Its value is a position, which still has the version before. */
  static byte[] takeoverKey(int version) {
    return ByteBuffer.allocate(1 + Integer.BYTES).put(TAKEOVER).putInt(version).array();
  }

  public static boolean isTakeover(byte[] key) {
    return key[0] == TAKEOVER;
  }

  public static int versionOf(byte[] takeoverKey) {
    return ByteBuffer.wrap(takeoverKey).getInt(1);
  }

  static byte[] rejectKey(long row) {
    return ByteBuffer.allocate(1 + Long.BYTES).put(REJECT).putLong(row).array();
  }

  /** Its value is the keys of the open rejects that came from there, one for each source. */
  static byte[] originKey(String topic, long offset) {
    byte[] name = topic.getBytes(UTF_8);
    return ByteBuffer.allocate(1 + Long.BYTES + name.length)
        .put(ORIGIN)
        .putLong(offset)
        .put(name)
        .array();
  }

  static byte @Nullable [] rejectKeys(Set<Long> rows) {
    ByteBuffer keys = ByteBuffer.allocate(rows.size() * (1 + Long.BYTES));
    rows.forEach(row -> keys.put(rejectKey(row)));
    return rows.isEmpty() ? null : keys.array();
  }

  static Set<Long> rowsOf(byte @Nullable [] rejectKeys) {
    Set<Long> rows = new TreeSet<>();
    for (int at = 0; rejectKeys != null && at < rejectKeys.length; at += 1 + Long.BYTES) {
      rows.add(ByteBuffer.wrap(rejectKeys).getLong(at + 1));
    }
    return rows;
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
