package io.refinery.stream.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.typed.TypedRowReader;
import io.refinery.contracts.Topics;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Keys;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.TopicConstraints;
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
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a replay from overwriting newer state in a target that holds one row for each key. While
 * the partition has open rejects, and only then, it marks each key with the last record written. A
 * table's keys are always marked, since its sink may refuse a row after a newer one was sent.
 */
public final class StaleReplayGuard {

  private static final int DIGEST_BYTES = 16;
  private static final int FORGOTTEN_AT_ONCE = 2_000;

  private final NamedState ofTopics;
  private final NamedState ofTables;
  private final Ledger ledger;
  private final Supervision supervision;
  private final MessageDigest sha256 = Keys.sha256();
  private final TypedRowReader tableKeys = new TypedRowReader();
  private List<TopicConstraints> targets = List.of();
  private Set<String> keyedTopics = Set.of();

  /** Where forgetting goes on, or null if there are no marks. */
  private byte @Nullable [] cursor;

  public StaleReplayGuard(TaskState state, Ledger ledger, Supervision supervision) {
    ofTopics = state.of(StateName.LAST_WRITES_TO_TOPICS);
    ofTables = state.of(StateName.LAST_WRITES_TO_TABLES);
    this.ledger = ledger;
    this.supervision = supervision;
    try (KeyValueIterator marks = ofTopics.from(NamedState.FIRST)) {
      cursor = marks.hasNext() ? marks.peekNextKey() : null;
    }
  }

  public void note(long row, OutputRecord written) {
    byte[] mark =
        ledger.hasOpenRejects() || Topics.isSink(written.topic()) ? markOf(written) : null;
    if (mark != null) {
      marksOf(written).put(mark, ByteBuffer.allocate(Long.BYTES).putLong(row).array());
      cursor = Topics.isSink(written.topic()) ? cursor : NamedState.FIRST;
    }
  }

  boolean supersede(long row, OutputRecord replayed) {
    byte[] mark = markOf(replayed);
    byte[] last = mark == null ? null : marksOf(replayed).get(mark);
    return last != null && ByteBuffer.wrap(last).getLong() > row;
  }

  public boolean hasNeedlessMarks() {
    return cursor != null && !ledger.hasOpenRejects();
  }

  public void forgetSome() {
    if (cursor != null && hasNeedlessMarks()) {
      try (KeyValueIterator marks = ofTopics.from(cursor)) {
        for (int n = 0; n < FORGOTTEN_AT_ONCE && marks.hasNext(); n++) {
          ofTopics.put(marks.next().key(), null);
        }
        cursor = marks.hasNext() ? marks.peekNextKey() : null;
      }
    }
  }

  private byte @Nullable [] markOf(OutputRecord record) {
    if (record.key() == null || !keyedTopics().contains(record.topic())) {
      return null;
    }
    boolean isTable = Topics.isSink(record.topic());
    sha256.update(record.topic().getBytes(UTF_8));
    sha256.update((byte) 0);
    return Arrays.copyOf(
        sha256.digest(isTable ? canonical(record.key()) : record.key()), DIGEST_BYTES);
  }

  private NamedState marksOf(OutputRecord record) {
    return Topics.isSink(record.topic()) ? ofTables : ofTopics;
  }

  /** A tombstone's key may be the text of what a row holds as a number. */
  private byte[] canonical(byte[] key) {
    return tableKeys.read(key) instanceof Fields columns
        ? Keys.of(
            new ArrayList<>(new Row(columns, new Origin.Numbered(1)).toObject().values()), false)
        : key;
  }

  @SuppressWarnings("ReferenceEquality") // Each change makes a new list, and this runs per record.
  private Set<String> keyedTopics() {
    ReadyVersion ready = supervision.newest();
    if (ready.targets() != targets) {
      targets = ready.targets();
      keyedTopics = new HashSet<>();
      for (int place = 0; place < ready.version().flow().targets().size(); place++) {
        for (TopicConstraints topic : ready.topicsOf(place)) {
          if (ready.replacesByKey(place, topic)) {
            keyedTopics.add(topic.topic());
          }
        }
      }
    }
    return keyedTopics;
  }
}
