package io.refinery.service.diff;

import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import io.refinery.stream.kafka.topic.TopicReader;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** The last records of a topic, shared evenly among its partitions, however long they take. */
@Singleton
public record RecentRecords(KafkaAccess kafka, Cluster cluster) {
  /** Up to this many, by partition and offset, with rows that count from 1. */
  public List<SourceRecord> of(String topic, int most, long bytes) {
    List<Map.Entry<TopicPartition, Long>> ends =
        new ArrayList<>(
            cluster
                .ends(cluster.partitions(topic).keySet(), IsolationLevel.READ_COMMITTED)
                .entrySet());
    // Short partitions come first, and leave the rest of their share to the others.
    ends.sort(Map.Entry.comparingByValue());
    List<ConsumerRecord<byte[], byte[]>> found = new ArrayList<>();
    try (TopicReader reader = new TopicReader(kafka)) {
      for (int done = 0; done < ends.size(); done++) {
        int left = ends.size() - done;
        long room = bytes - found.stream().mapToLong(RecentRecords::sizeOf).sum();
        int share = (most - found.size() + left - 1) / left;
        if (share > 0 && room > 0) {
          found.addAll(last(reader, ends.get(done), share, room / left));
        }
      }
    }
    found.sort(Comparator.comparingInt(ConsumerRecord::partition));
    List<SourceRecord> records = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> each : found) {
      records.add(
          new SourceRecord(
              topic,
              each.partition(),
              each.offset(),
              records.size() + 1L,
              each.timestamp(),
              each.key(),
              each.value(),
              KafkaHeaders.of(each.headers()),
              0));
    }
    return records;
  }

  /** Transactions and compaction leave gaps, so it looks further back until it has enough. */
  private static Deque<ConsumerRecord<byte[], byte[]>> last(
      TopicReader reader, Map.Entry<TopicPartition, Long> end, int most, long room) {
    Deque<ConsumerRecord<byte[], byte[]>> last = new ArrayDeque<>();
    for (long span = most; ; span *= 4) {
      long from = Math.max(0, end.getValue() - span);
      long[] bytes = {0};
      long[] seen = {0};
      last.clear();
      reader.read(
          end.getKey(),
          from,
          end.getValue(),
          record -> {
            last.add(record);
            seen[0]++;
            bytes[0] += sizeOf(record);
            while (last.size() > most || (bytes[0] > room && last.size() > 1)) {
              bytes[0] -= sizeOf(last.remove());
            }
            return true;
          });
      if (from == 0 || last.size() == most || seen[0] > last.size()) {
        return last;
      }
    }
  }

  private static long sizeOf(ConsumerRecord<byte[], byte[]> record) {
    return TopicConstraints.sizeOf(record.key(), record.value(), KafkaHeaders.of(record.headers()));
  }
}
