package io.refinery.service.stream.task;

import io.refinery.contracts.stored.stream.StoredMarks;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.service.cluster.AvroCodec;
import io.refinery.service.stream.ledger.SourceRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Input that was read but cannot be taken on yet, in its order. Keeping it in the store lets the
 * work before it commit, where stopping the thread would abort that too. The flow pauses as soon as
 * anything is held, so little is.
 */
final class Hold {
  private static final AvroCodec<StoredRecord> RECORDS = new AvroCodec<>(StoredRecord.class);
  private static final AvroCodec<StoredMarks> MARKS = new AvroCodec<>(StoredMarks.class);
  private static final byte PREFIX = 'h';
  private static final byte FROM_SOURCE = 0;
  private static final byte FROM_SHUFFLE = 1;
  private static final byte OF_MARKS = 2;

  private final KeyValueStore<byte[], byte[]> store;
  private long first;
  private long next;

  Hold(KeyValueStore<byte[], byte[]> store, StoredPosition saved) {
    this.store = store;
    first = saved.getFirstHeld();
    next = saved.getNextHeld();
  }

  boolean isEmpty() {
    return first == next;
  }

  void add(SourceRecord record) {
    add(FROM_SOURCE, RECORDS.encode(record.stored()));
  }

  void add(Shipment shipment) {
    add(FROM_SHUFFLE, shipment.encode());
  }

  /** Marks must not pass the rows that they follow. */
  void add(StoredMarks marks) {
    add(OF_MARKS, MARKS.encode(marks));
  }

  /** Offers what is held, oldest first, until something is not taken. */
  void drain(
      Predicate<SourceRecord> takeRecord,
      Predicate<Shipment> takeShipment,
      Consumer<StoredMarks> takeMarks) {
    for (; first < next; first++) {
      byte[] held = store.get(key(first));
      byte[] body = Arrays.copyOfRange(held, 1, held.length);
      boolean taken = true;
      switch (held[0]) {
        case FROM_SOURCE -> taken = takeRecord.test(SourceRecord.of(RECORDS.decode(body)));
        case FROM_SHUFFLE -> taken = takeShipment.test(Shipment.decode(body));
        default -> takeMarks.accept(MARKS.decode(body));
      }
      if (!taken) {
        return;
      }
      store.put(key(first), null);
    }
  }

  void save(StoredPosition.Builder position) {
    position.setFirstHeld(first).setNextHeld(next);
  }

  private void add(byte kind, byte[] body) {
    store.put(key(next++), ByteBuffer.allocate(1 + body.length).put(kind).put(body).array());
  }

  private static byte[] key(long index) {
    return ByteBuffer.allocate(1 + Long.BYTES).put(PREFIX).putLong(index).array();
  }
}
