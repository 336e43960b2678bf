package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.connectors.registry.WireReader;
import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.stored.stream.StoredChange;
import io.refinery.contracts.stored.stream.StoredOutput;
import io.refinery.contracts.stored.stream.StoredWrittenKey;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.LogPosition;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Keys;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.exchange.ShuffleMessage;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.state.KeyValue;
import io.refinery.stream.state.KeyValueIterator;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import io.refinery.stream.version.ReadyVersion;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one partition's change events have written to the targets that can delete. They
 * find the rows that an event does not name: all of them at a truncation, and a row's former key at
 * an update that comes without its old values.
 */
public final class WrittenKeys {

  private static final int DIGEST_BYTES = 16;
  private static final AvroCodec<StoredWrittenKey> CODEC = new AvroCodec<>(StoredWrittenKey.class);

  private final NamedState store;
  private final NamedState ofRows;
  private final Supervision supervision;

  public WrittenKeys(TaskState state, Supervision supervision) {
    store = state.of(StateName.WRITTEN_KEYS);
    ofRows = state.of(StateName.KEYS_OF_ROWS);
    this.supervision = supervision;
  }

  /** A short stand-in for a record's key, which may be long. */
  public static byte[] identityOf(byte[] key) {
    return key.length < DIGEST_BYTES ? key : Arrays.copyOf(Keys.sha256().digest(key), DIGEST_BYTES);
  }

  /**
   * The record with its place in its database on its replay context, where it outlasts the
   * contents.
   */
  public static SourceRecord stamped(SourceRecord record, ChangeEvent event) {
    LogPosition at = event.position();
    ByteBuffer identity = record.key() == null ? null : ByteBuffer.wrap(identityOf(record.key()));
    return record.with(
        record
            .replayContext()
            .with(
                new StoredChange(
                    at.table(),
                    at.time(),
                    at.log(),
                    record.timestamp(),
                    identity,
                    numberOf(record.topic()))));
  }

  /** What stands for a topic in a change's place. */
  public static int numberOf(String topic) {
    return topic.hashCode();
  }

  /** Tables of one name in two topics are two tables. */
  public static boolean shareTopic(StoredChange one, StoredChange other) {
    return one.getTopic() == other.getTopic();
  }

  /** Notes a row or a tombstone that is being written. */
  public void note(SourceRecord source, OutputRecord written) {
    StoredChange change = source.replayContext().change();
    boolean deletes = written.value() == null;
    Target target = change == null && !deletes ? null : targetOf(written.topic());
    if (target == null || written.key() == null) {
      return;
    }
    byte[] key = keyOf(written.topic(), written.key());
    if (deletes || change == null) {
      store.put(key, null);
      forgetRow(change, key);
      return;
    }
    List<Header> ofKey =
        written.headers().stream()
            .filter(each -> each.key().equals(WireReader.KEY_HEADER))
            .toList();
    StoredOutput tombstone =
        ShuffleMessage.stored(
            new OutputRecord(written.topic(), written.partition(), written.key(), null, ofKey));
    store.put(
        key, CODEC.encode(new StoredWrittenKey(tombstone, source.row(), source.offset(), change)));
    if (change.getIdentity() != null && (target.key() != null || target.table() != null)) {
      Set<Bytes> keys = keysOfRow(change);
      if (keys.add(new Bytes(key))) {
        putKeysOfRow(change, keys);
      }
    }
  }

  /** The keys that a record's source row had in the targets which the record has just written. */
  public List<StoredWrittenKey> takeFormer(
      SourceRecord source, List<OutputRecord> last, boolean isOnlyRow) {
    StoredChange change = source.replayContext().change();
    Set<Bytes> keys = change == null || change.getIdentity() == null ? Set.of() : keysOfRow(change);
    boolean allWritten =
        keys.size()
            <= last.stream()
                .filter(
                    to -> to.key() != null && keys.contains(new Bytes(keyOf(to.topic(), to.key()))))
                .count();
    if (change == null || allWritten) {
      return List.of();
    }
    Map<Bytes, StoredWrittenKey> own = new LinkedHashMap<>();
    Set<String> rewritten = new HashSet<>();
    for (Bytes key : keys) {
      byte[] stored = store.get(key.array());
      StoredWrittenKey entry = stored == null ? null : CODEC.decode(stored);
      // Another source row may have taken the key since.
      if (entry != null && change.getIdentity().equals(entry.getChange().getIdentity())) {
        own.put(key, entry);
        if (entry.getRow() == source.row()) {
          rewritten.add(entry.getTombstone().getTopic());
        }
      }
    }
    List<StoredWrittenKey> former = new ArrayList<>();
    for (Bytes key : List.copyOf(own.keySet())) {
      StoredWrittenKey entry = requireNonNull(own.get(key));
      String topic = entry.getTombstone().getTopic();
      Target target = rewritten.contains(topic) ? targetOf(topic) : null;
      if (target != null
          && shareTopic(change, entry.getChange())
          && entry.getRow() < source.row()
          // Another source of the same topic may have just written it for this record.
          && (entry.getOffset() != source.offset()
              || entry.getChange().getSent() != change.getSent())
          && (isOnlyRow || target.filtered() != Target.Filtered.KEEP)) {
        former.add(own.remove(key));
        store.put(key.array(), null);
      }
    }
    putKeysOfRow(change, own.keySet());
    return former;
  }

  /**
   * Looks at a few keys from a place on, and hands over those that are gone, which it forgets.
   * Gives the place to go on from, or null at the end.
   */
  public byte @Nullable [] takeSome(
      byte[] from, int most, Predicate<StoredWrittenKey> isGone, Consumer<StoredWrittenKey> taken) {
    try (KeyValueIterator entries = store.from(from)) {
      for (int n = 0; n < most && entries.hasNext(); n++) {
        KeyValue entry = entries.next();
        StoredWrittenKey key = CODEC.decode(entry.value());
        if (isGone.test(key)) {
          store.put(entry.key(), null);
          forgetRow(key.getChange(), entry.key());
          taken.accept(key);
        }
      }
      return entries.hasNext() ? entries.peekNextKey() : null;
    }
  }

  /** The record that deletes a key, or null if the flow no longer writes its target. */
  public @Nullable OutputRecord tombstoneOf(StoredWrittenKey key) {
    OutputRecord stored = ShuffleMessage.output(key.getTombstone());
    ReadyVersion ready = supervision.newest();
    List<Header> headers = new ArrayList<>(stored.headers());
    headers.add(OutputWriter.versionHeader(ready));
    for (TopicConstraints topic : ready.targets()) {
      if (topic.topic().equals(stored.topic())) {
        Integer partition =
            stored.partition() == null ? null : topic.partitionFor(stored.partition());
        return new OutputRecord(stored.topic(), partition, stored.key(), null, headers);
      }
    }
    return null;
  }

  /** The target with this topic, if the flow reads change events and the target can delete. */
  private @Nullable Target targetOf(String topic) {
    Flow flow = supervision.newest().version().flow();
    boolean hasChanges = flow.sources().values().stream().anyMatch(Source::readsChanges);
    for (int i = 0; hasChanges && i < flow.targets().size(); i++) {
      Target target = flow.targets().get(i);
      if (target.topics().contains(topic)
          && target.file() == null
          && (target.table() == null || !target.keys().isEmpty())) {
        return target;
      }
    }
    return null;
  }

  private void forgetRow(@Nullable StoredChange change, byte[] key) {
    Set<Bytes> keys = change == null || change.getIdentity() == null ? null : keysOfRow(change);
    if (change != null && keys != null && keys.remove(new Bytes(key))) {
      putKeysOfRow(change, keys);
    }
  }

  private Set<Bytes> keysOfRow(StoredChange change) {
    Set<Bytes> keys = new LinkedHashSet<>();
    byte[] stored = ofRows.get(rowKey(change));
    for (int at = 0; stored != null && at < stored.length; at += DIGEST_BYTES) {
      keys.add(new Bytes(Arrays.copyOfRange(stored, at, at + DIGEST_BYTES)));
    }
    return keys;
  }

  private void putKeysOfRow(StoredChange change, Set<Bytes> keys) {
    ByteSink all = new ByteSink(DIGEST_BYTES);
    keys.forEach(key -> all.put(key.array()));
    ofRows.put(rowKey(change), keys.isEmpty() ? null : all.toArray());
  }

  private static byte[] rowKey(StoredChange change) {
    ByteBuffer identity = change.getIdentity().duplicate();
    return ByteBuffer.allocate(Integer.BYTES + identity.remaining())
        .putInt(change.getTable())
        .put(identity)
        .array();
  }

  /** A short stand-in for a key of a target. */
  public static byte[] keyOf(String topic, byte[] key) {
    MessageDigest sha256 = Keys.sha256();
    sha256.update(topic.getBytes(UTF_8));
    sha256.update((byte) 0);
    return Arrays.copyOf(sha256.digest(key), DIGEST_BYTES);
  }
}
