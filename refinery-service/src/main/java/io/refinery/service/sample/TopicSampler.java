package io.refinery.service.sample;

import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.TopicReader;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Takes samples of committed records, in which every partition has its share. */
@Singleton
public record TopicSampler(Cluster cluster) {
  private static final int RUN = 250;
  private static final int MOST_RUNS = 2_000;

  /**
   * How much a sample may hold. One record that is larger than all the bytes is still taken.
   *
   * @param time counts from the first record; null waits for as long as records come
   */
  public record Budget(int records, long bytes, @Nullable Duration time, boolean tombstones) {}

  private record Range(TopicPartition partition, long from, long to) {}

  /** The last records of each partition, in its order. */
  public List<ConsumerRecord<byte[], byte[]>> newest(
      Collection<TopicPartition> partitions, Budget budget) {
    return sample(
        partitions,
        budget,
        (reader, ranges) -> {
          // Short partitions come first, and leave the rest of their share to the others.
          ranges.sort(Comparator.comparingLong(range -> range.to - range.from));
          for (int left = ranges.size(); left > 0 && reader.hasRoom(); left--) {
            int share = (budget.records - reader.kept.size() + left - 1) / left;
            reader
                .last(ranges.get(ranges.size() - left), share, (budget.bytes - reader.bytes) / left)
                .forEach(reader::keep);
          }
        });
  }

  public List<ConsumerRecord<byte[], byte[]>> first(
      Collection<TopicPartition> partitions, Budget budget) {
    return inRuns(partitions, budget, (partition, runs) -> LongStream.range(0, runs));
  }

  /** Short runs of records from anywhere, the same for the same seed. */
  public List<ConsumerRecord<byte[], byte[]>> random(
      Collection<TopicPartition> partitions, Budget budget, long seed) {
    return inRuns(
        partitions,
        budget,
        (partition, runs) ->
            new SplittableRandom(seed + partition.partition()).longs(0, runs).distinct());
  }

  /** Reads a run of each partition in turn. The order says which of its runs come when. */
  private List<ConsumerRecord<byte[], byte[]>> inRuns(
      Collection<TopicPartition> partitions,
      Budget budget,
      BiFunction<TopicPartition, Long, LongStream> order) {
    return sample(
        partitions,
        budget,
        (reader, ranges) -> {
          List<long[]> places = new ArrayList<>();
          for (Range range : ranges) {
            long runs = (range.to - range.from + RUN - 1) / RUN;
            places.add(
                order.apply(range.partition, runs).limit(Math.min(runs, MOST_RUNS)).toArray());
          }
          for (int turn = 0; turn < MOST_RUNS; turn++) {
            for (int at = 0; at < ranges.size() && reader.hasRoom(); at++) {
              if (turn < places.get(at).length) {
                Range range = ranges.get(at);
                long from = range.from + places.get(at)[turn] * RUN;
                reader.read(
                    new Range(range.partition, from, Math.min(range.to, from + RUN)),
                    reader::keepIfItFits);
              }
            }
          }
        });
  }

  private List<ConsumerRecord<byte[], byte[]>> sample(
      Collection<TopicPartition> partitions,
      Budget budget,
      BiConsumer<Reader, List<Range>> taking) {
    Map<TopicPartition, Long> starts = cluster.offsets(partitions, OffsetSpec.earliest());
    List<Range> ranges = new ArrayList<>();
    cluster
        .offsets(partitions, OffsetSpec.latest())
        .forEach(
            (partition, end) ->
                ranges.add(new Range(partition, starts.getOrDefault(partition, 0L), end)));
    ranges.removeIf(range -> range.from >= range.to);
    ranges.sort(
        Comparator.<Range>comparingInt(range -> range.partition.partition())
            .thenComparing(range -> range.partition.topic()));
    if (ranges.isEmpty()) {
      return List.of();
    }
    try (Reader reader = new Reader(cluster, budget)) {
      taking.accept(reader, ranges);
      return reader.kept;
    }
  }

  private static long sizeOf(ConsumerRecord<byte[], byte[]> record) {
    long size =
        (long) Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
    for (Header header : record.headers()) {
      size += header.value() == null ? 0 : header.value().length;
    }
    return size;
  }

  /** One sample while it is being read. */
  private static final class Reader implements AutoCloseable {
    private final Budget budget;
    private final TopicReader topics;
    private final List<ConsumerRecord<byte[], byte[]>> kept = new ArrayList<>();
    private long bytes;
    private @Nullable Instant deadline;

    Reader(Cluster cluster, Budget budget) {
      this.budget = budget;
      topics =
          new TopicReader(
              cluster, Map.of(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 256 << 10));
    }

    boolean hasRoom() {
      return kept.size() < budget.records && bytes < budget.bytes && hasTime();
    }

    private boolean hasTime() {
      return deadline == null || Instant.now().isBefore(deadline);
    }

    void keep(ConsumerRecord<byte[], byte[]> record) {
      kept.add(record);
      bytes += sizeOf(record);
    }

    boolean keepIfItFits(ConsumerRecord<byte[], byte[]> record) {
      if (kept.isEmpty() || bytes + sizeOf(record) <= budget.bytes) {
        keep(record);
      } else {
        bytes = budget.bytes;
      }
      return hasRoom();
    }

    /** Transactions and compaction leave gaps, so it looks further back until it has enough. */
    Deque<ConsumerRecord<byte[], byte[]>> last(Range range, int most, long room) {
      Deque<ConsumerRecord<byte[], byte[]>> last = new ArrayDeque<>();
      long[] held = {0};
      boolean[] full = {false};
      for (long to = range.to, span = most;
          to > range.from && last.size() < most && !full[0] && hasTime();
          to -= span, span *= 4) {
        Deque<ConsumerRecord<byte[], byte[]>> older = new ArrayDeque<>();
        read(
            new Range(range.partition, Math.max(range.from, to - span), to),
            record -> {
              older.add(record);
              held[0] += sizeOf(record);
              while (!older.isEmpty() && last.size() + older.size() > (held[0] > room ? 1 : most)) {
                held[0] -= sizeOf(older.remove());
                full[0] = true;
              }
              return true;
            });
        older.descendingIterator().forEachRemaining(last::addFirst);
      }
      return last;
    }

    void read(Range range, Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
      topics.read(
          range.partition,
          range.from,
          range.to,
          record -> {
            if (deadline == null && budget.time != null) {
              deadline = Instant.now().plus(budget.time);
            }
            return (!budget.tombstones && record.value() == null) || wantsMore.test(record);
          },
          this::hasTime);
    }

    @Override
    public void close() {
      topics.close();
    }
  }
}
