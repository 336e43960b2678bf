package io.refinery.sinks.file;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.store.FileStore;
import io.refinery.contracts.Sinks;
import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.Destination;
import io.refinery.sinks.Records;
import io.refinery.sinks.RefusedRecord;
import io.refinery.sinks.Settings;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** Gathers each partition's records, and publishes them as one file when they are old or many. */
final class FileDestination implements Destination {
  private static final class Gathering {
    final FileOffsets marks;
    final List<SinkRecord> records = new ArrayList<>();
    long bytes;
    Instant due = Instant.MAX;

    Gathering(FileOffsets marks) {
      this.marks = marks;
    }
  }

  private final FileStore store;
  private final String folder;
  private final FileMaker maker;
  private final DeadLetterSender refusals;
  private final InstantSource clock;
  private final long rollMillis;
  private final long rollBytes;
  private final Map<TopicPartition, Gathering> partitions = new HashMap<>();
  private long bytes;

  FileDestination(
      FileStore store, Settings settings, DeadLetterSender refusals, InstantSource clock) {
    this.refusals = refusals;
    this.clock = clock;
    this.store = store;
    String given = settings.getString(Sinks.FOLDER);
    folder = given.isEmpty() || given.endsWith("/") ? given : given + "/";
    maker = new FileMaker(settings);
    rollMillis = settings.getLong(Sinks.ROLL_MILLIS);
    rollBytes = settings.getLong(Sinks.ROLL_BYTES);
  }

  @Override
  public OptionalLong claim(TopicPartition partition) {
    FileOffsets marks = new FileOffsets(store, folder, partition);
    partitions.put(partition, new Gathering(marks));
    maker.recall(marks.schema());
    FileOffsets.Range unfinished = marks.unfinished();
    if (unfinished != null && !exists(nameOf(partition, unfinished))) {
      return OptionalLong.of(unfinished.first());
    } else if (unfinished != null) {
      marks.finish(unfinished, maker.schema());
    }
    return marks.next();
  }

  @Override
  public Map<TopicPartition, Long> write(List<SinkRecord> records) {
    records.forEach(this::add);
    Instant now = clock.instant();
    partitions.values().stream().filter(each -> !now.isBefore(each.due)).forEach(this::publish);
    Map<TopicPartition, Long> written = new HashMap<>();
    partitions.forEach(
        (partition, each) -> each.marks.next().ifPresent(next -> written.put(partition, next)));
    return written;
  }

  @Override
  public void close() {
    partitions.clear();
  }

  /**
   * A file that an earlier owner began is made again with the same records, however long it takes.
   */
  private void add(SinkRecord record) {
    Gathering gathering = requireNonNull(partitions.get(Records.partitionOf(record)));
    long offset = record.originalKafkaOffset();
    FileOffsets.Range unfinished = gathering.marks.unfinished();
    if (unfinished != null && offset > unfinished.last()) {
      publish(gathering);
      unfinished = null;
    }
    if (unfinished == null && gathering.records.isEmpty()) {
      gathering.due = clock.instant().plusMillis(rollMillis);
    }
    long size = Records.memory(record);
    gathering.records.add(record);
    gathering.bytes += size;
    bytes += size;
    if (unfinished != null && offset == unfinished.last()) {
      publish(gathering);
    } else if (bytes >= rollBytes) {
      partitions.values().stream()
          .filter(each -> each.marks.unfinished() == null && !each.records.isEmpty())
          .max(Comparator.comparingLong(each -> each.bytes))
          .ifPresent(this::publish);
    }
  }

  private void publish(Gathering gathering) {
    FileOffsets marks = gathering.marks;
    List<SinkRecord> records = gathering.records;
    FileOffsets.Range range = marks.unfinished();
    try (PrivateTempFile draft = new PrivateTempFile(maker.extension())) {
      List<RefusedRecord> refused = new ArrayList<>();
      boolean hasRows = maker.make(records, draft.path(), refused);
      refusals.send(refused);
      if (range == null) {
        long last = records.get(records.size() - 1).originalKafkaOffset();
        range = new FileOffsets.Range(records.get(0).originalKafkaOffset(), last);
        requireFree(nameOf(marks.partition(), range), marks);
        marks.begin(range);
      }
      marks.requireCurrent();
      if (hasRows) {
        // If the name is taken now, it is by another task that has the same range.
        store.createIfAbsent(nameOf(marks.partition(), range), draft.path());
      }
    }
    marks.finish(range, maker.schema());
    records.clear();
    bytes -= gathering.bytes;
    gathering.bytes = 0;
    gathering.due = Instant.MAX;
  }

  private void requireFree(String name, FileOffsets marks) {
    if (exists(name)) {
      marks.requireCurrent();
      throw new DataRefusal(
          store.address(name)
              + " is there already, and no sink has a note of it; write to another folder");
    }
  }

  private boolean exists(String name) {
    return store.list(name, 1).stream().anyMatch(entry -> entry.name().equals(name));
  }

  private String nameOf(TopicPartition partition, FileOffsets.Range range) {
    return folder + partition + "-" + FileOffsets.padded(range.first()) + "." + maker.extension();
  }
}
