package io.refinery.stream.exchange;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredMarks;
import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Input that was read but cannot be taken on yet, in its order. Keeping it in the store lets the
 * work before it commit, where stopping the thread would abort that too. The flow pauses as soon as
 * anything is held, so little is.
 */
public final class PendingInput {
  private static final AvroCodec<StoredRecord> RECORDS = new AvroCodec<>(StoredRecord.class);
  private static final AvroCodec<StoredMarks> MARKS = new AvroCodec<>(StoredMarks.class);

  private static final byte FROM_SOURCE = 0;
  private static final byte FROM_SHUFFLE = 1;
  private static final byte OF_MARKS = 2;

  private final KeyValueStore store;
  private long first;
  private long next;

  public PendingInput(TaskState state) {
    store = state.of(StateName.PENDING_INPUT);
    first = state.saved().getFirstHeld();
    next = state.saved().getNextHeld();
    state.onSave(position -> position.setFirstHeld(first).setNextHeld(next));
  }

  public boolean isEmpty() {
    return first == next;
  }

  public void add(SourceRecord record) {
    add(FROM_SOURCE, RECORDS.encode(record.stored()));
  }

  public void add(ShuffleMessage message) {
    add(FROM_SHUFFLE, message.encode());
  }

  /** Marks must not pass the rows that they follow. */
  public void add(StoredMarks marks) {
    add(OF_MARKS, MARKS.encode(marks));
  }

  /** Offers what is held, oldest first, until something is not taken. */
  public void drain(
      Predicate<SourceRecord> takeRecord,
      Predicate<ShuffleMessage> takeShipment,
      Consumer<StoredMarks> takeMarks) {
    for (; first < next; first++) {
      byte[] held = requireNonNull(store.get(key(first)));
      byte[] body = Arrays.copyOfRange(held, 1, held.length);
      boolean taken = true;
      switch (held[0]) {
        case FROM_SOURCE -> taken = takeRecord.test(SourceRecord.of(RECORDS.decode(body)));
        case FROM_SHUFFLE -> taken = takeShipment.test(ShuffleMessage.decode(body));
        default -> takeMarks.accept(MARKS.decode(body));
      }
      if (!taken) {
        return;
      }
      store.put(key(first), null);
    }
  }

  private void add(byte kind, byte[] body) {
    store.put(key(next++), ByteBuffer.allocate(1 + body.length).put(kind).put(body).array());
  }

  private static byte[] key(long index) {
    return ByteBuffer.allocate(Long.BYTES).putLong(index).array();
  }
}
