package io.refinery.service.editor;

import io.refinery.contracts.Limits;
import io.refinery.service.cluster.Cluster;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads a sample's worth of a topic, in short stretches of each partition in turn. */
final class TopicSampler {
  private static final int OFFSETS = 250;
  private static final int MOST_PER_PARTITION = 2_000;
  private static final Duration BUDGET = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(50);

  private record Stretch(TopicPartition partition, long from, long to, int turn) {}

  private final List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
  private final long deadline = System.nanoTime() + BUDGET.toNanos();
  private final View view;
  private long bytes;
  private boolean full;

  private TopicSampler(View view) {
    this.view = view;
  }

  /** Records that have a value, oldest first. */
  static List<ConsumerRecord<byte[], byte[]>> read(
      Cluster cluster, Set<TopicPartition> partitions, View view) {
    TopicSampler reading = new TopicSampler(view);
    try (KafkaConsumer<byte[], byte[]> consumer =
        cluster.consumer(
            Map.of(
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                10,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                128 << 10))) {
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      consumer.beginningOffsets(partitions).entrySet().stream()
          .flatMap(
              start ->
                  reading.stretches(
                      start.getKey(), start.getValue(), ends.getOrDefault(start.getKey(), 0L)))
          .sorted(
              Comparator.comparingInt(Stretch::turn)
                  .thenComparing(each -> each.partition.partition()))
          .takeWhile(stretch -> !reading.full && reading.hasTime())
          .forEach(stretch -> reading.take(stretch, consumer));
    }
    reading.records.sort(
        Comparator.<ConsumerRecord<?, ?>>comparingLong(ConsumerRecord::timestamp)
            .thenComparingLong(ConsumerRecord::offset));
    return reading.records;
  }

  private Stream<Stretch> stretches(TopicPartition partition, long start, long end) {
    long count = (end - start + OFFSETS - 1) / OFFSETS;
    if (count <= 0) {
      return Stream.of();
    }
    LongStream order =
        switch (view.sample()) {
          case FIRST, ALL -> LongStream.range(0, count);
          case RANDOM ->
              new SplittableRandom(view.take() + partition.partition()).longs(0, count).distinct();
          case NEWEST, REJECTED -> LongStream.range(0, count).map(turn -> count - 1 - turn);
        };
    // The one stretch that is short comes last.
    long origin = view.sample() == View.Sampling.NEWEST ? end - count * OFFSETS : start;
    long[] places = order.limit(Math.min(count, MOST_PER_PARTITION)).toArray();
    return IntStream.range(0, places.length)
        .mapToObj(
            turn -> {
              long from = origin + places[turn] * OFFSETS;
              return new Stretch(
                  partition, Math.max(start, from), Math.min(end, from + OFFSETS), turn);
            });
  }

  private void take(Stretch stretch, KafkaConsumer<byte[], byte[]> consumer) {
    consumer.assign(List.of(stretch.partition));
    consumer.seek(stretch.partition, stretch.from);
    boolean backwards = view.sample() == View.Sampling.NEWEST;
    Deque<ConsumerRecord<byte[], byte[]>> found = new ArrayDeque<>();
    long held = 0;
    while (consumer.position(stretch.partition) < stretch.to
        && hasTime()
        && (backwards || held <= Limits.SAMPLE_BYTES)) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.offset() < stretch.to && record.value() != null) {
          found.add(record);
          held += record.value().length;
        }
        while (backwards && found.size() > 1 && held > 2L * Limits.SAMPLE_BYTES) {
          held -= found.remove().value().length;
        }
      }
    }
    (backwards ? found.descendingIterator() : found.iterator()).forEachRemaining(this::keep);
  }

  private void keep(ConsumerRecord<byte[], byte[]> record) {
    bytes += record.value().length;
    full |=
        records.size() == Limits.SAMPLE_ROWS || (bytes > Limits.SAMPLE_BYTES && !records.isEmpty());
    if (!full) {
      records.add(record);
    }
  }

  private boolean hasTime() {
    return System.nanoTime() - deadline < 0;
  }
}
