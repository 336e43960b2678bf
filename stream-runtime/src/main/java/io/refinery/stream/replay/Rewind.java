package io.refinery.stream.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredRewind;
import io.refinery.stream.context.ReprocessingRange;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyValue;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes a task back in its partition of one topic, once, for a version that runs history again.
 *
 * <p>The ledger's offset goes back first. Until the consumer has followed, the records that it had
 * fetched are passed over, since they will come again. That the task is waiting is committed with
 * their offsets, so whichever instance has the task next seeks too.
 */
public final class Rewind {
  /** Where the consumer must go, and the header that it adds to the first record from there. */
  public record Seek(long offset, Header mark) {}

  private static final AvroCodec<StoredRewind> CODEC = new AvroCodec<>(StoredRewind.class);

  private final Supervision supervision;
  private final SourceTopic topic;
  private final int partition;
  private final NamedState store;
  private final Ledger ledger;
  private byte[] key;
  private StoredRewind last;
  private boolean unsaved;
  private @Nullable Header awaited;

  public Rewind(
      Supervision supervision, SourceTopic topic, int partition, TaskState state, Ledger ledger) {
    this.supervision = supervision;
    this.topic = topic;
    this.partition = partition;
    store = state.of(StateName.REWINDS);
    state.onSave(position -> save());
    this.ledger = ledger;
    key = topic.id().getBytes(UTF_8);
    last = new StoredRewind(0, topic.id(), 0L, 0L, 0L, false);
    try (KeyValueIterator entries = store.from(NamedState.FIRST)) {
      while (entries.hasNext()) {
        KeyValue entry = entries.next();
        StoredRewind stored = CODEC.decode(entry.value());
        if (stored.getSourceId().equals(topic.id())) {
          key = entry.key();
          last = stored;
        }
      }
    }
  }

  /** Asked before each poll. Whoever gets a seek must carry it out. */
  public @Nullable Seek due() {
    if (!isWaiting() || awaited != null) {
      return null;
    }
    awaited = new Header("refinery.rewound", UUID.randomUUID().toString().getBytes(UTF_8));
    return new Seek(last.getOffset(), awaited);
  }

  /** A record's headers without the consumer's mark, or null if it is to be passed over. */
  public @Nullable List<Header> admit(List<Header> headers) {
    if (!isWaiting()) {
      return headers;
    }
    List<Header> own = new ArrayList<>(headers);
    if (awaited == null || !own.remove(awaited)) {
      return null;
    }
    change(StoredRewind.newBuilder(last).setWaiting(false).build());
    return own;
  }

  /** Whether a record that was taken on before the task went back is going to come again. */
  public boolean bringsBack(SourceRecord record) {
    follow();
    return record.row() <= last.getRows()
        && record.offset() >= last.getOffset()
        && record.topic().equals(topic.name());
  }

  public boolean hasBroughtBack(SourceRecord record) {
    return record.row() > last.getRows()
        && record.offset() < last.getReached()
        && record.topic().equals(topic.name());
  }

  /** Whether history was ever run again here, which sets a source's start aside. */
  public boolean hasHappened() {
    return last.getVersion() > 0;
  }

  private void save() {
    if (unsaved) {
      store.put(key, CODEC.encode(last));
      unsaved = false;
    }
  }

  private boolean isWaiting() {
    follow();
    return last.getWaiting();
  }

  private void follow() {
    ReprocessingRange history = supervision.history();
    if (history == null
        || history.version() <= last.getVersion()
        || history.version() > supervision.newest().number()) {
      return;
    }
    ReprocessingRange.InTopic range = history.topics().get(topic.name());
    if (range == null) {
      return;
    }
    long next = ledger.nextOffset(topic.id()).orElse(range.startOf(partition));
    long to = Math.min(next, range.offsets().getOrDefault(partition, next));
    change(
        new StoredRewind(
            history.version(),
            topic.id(),
            to,
            Math.max(next, last.getReached()),
            ledger.read(),
            true));
    ledger.moveTo(topic.id(), to);
    ledger.reachVersion(Math.max(history.version(), ledger.version()));
  }

  private void change(StoredRewind next) {
    last = next;
    unsaved = true;
    awaited = null;
  }
}
