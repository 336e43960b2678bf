package io.refinery.stream.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredRewind;
import io.refinery.stream.context.ReprocessingRange;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.state.KeyValueStore;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes a task back in its source partition, once, for a version that runs history again.
 *
 * <p>The ledger's offset goes back first. Until the consumer has followed, the records that it had
 * fetched are passed over, since they will come again. That the task is waiting is committed with
 * their offsets, so whichever instance has the task next seeks too.
 */
public final class Rewind {
  /** Where the consumer must go, and the header that it adds to the first record from there. */
  public record Seek(long offset, Header mark) {}

  private static final AvroCodec<StoredRewind> CODEC = new AvroCodec<>(StoredRewind.class);
  private static final byte[] KEY = {'B'};
  private static final StoredRewind NEVER = new StoredRewind(0, "", 0L, 0L, 0L, false);

  private final TaskContext flow;
  private final int partition;
  private final KeyValueStore store;
  private final Ledger ledger;
  private StoredRewind last;
  private boolean unsaved;
  private @Nullable Header awaited;

  public Rewind(TaskContext flow, int partition, KeyValueStore store, Ledger ledger) {
    this.flow = flow;
    this.partition = partition;
    this.store = store;
    this.ledger = ledger;
    byte[] stored = store.get(KEY);
    last = stored == null ? NEVER : CODEC.decode(stored);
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
        && isOfSource(record);
  }

  public boolean hasBroughtBack(SourceRecord record) {
    return record.row() > last.getRows()
        && record.offset() < last.getReached()
        && isOfSource(record);
  }

  public void save() {
    if (unsaved) {
      store.put(KEY, CODEC.encode(last));
      unsaved = false;
    }
  }

  private boolean isOfSource(SourceRecord record) {
    return last.getSourceId().equals(flow.source().id())
        && record.topic().equals(flow.source().name());
  }

  private boolean isWaiting() {
    follow();
    return last.getWaiting() && last.getSourceId().equals(flow.source().id());
  }

  private void follow() {
    ReprocessingRange history = flow.supervision().history();
    if (history == null
        || history.version() <= last.getVersion()
        || history.version() > flow.supervision().newest().number()) {
      return;
    }
    String source = flow.source().id();
    long next = ledger.nextOffset().orElse(history.startOf(partition));
    long to = Math.min(next, history.offsets().getOrDefault(partition, next));
    long reached = last.getSourceId().equals(source) ? Math.max(next, last.getReached()) : next;
    change(new StoredRewind(history.version(), source, to, reached, ledger.read(), true));
    ledger.goBackTo(to);
    ledger.reachVersion(Math.max(history.version(), ledger.version()));
  }

  private void change(StoredRewind next) {
    last = next;
    unsaved = true;
    awaited = null;
  }
}
