package io.refinery.service.diff;

import io.refinery.contracts.Limits;
import io.refinery.service.sample.TopicSampler;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The last records of some sources, shared evenly among their topics. */
public final class SourceRecords {
  private SourceRecords() {}

  /**
   * Up to this many, with rows that count from 1. A topic of two sources gives its records twice.
   */
  public static List<SourceRecord> recent(List<SourceUse> sources, int most, TopicSampler recent) {
    List<Map.Entry<String, String>> topics = new ArrayList<>();
    for (SourceUse source : sources) {
      source
          .subscription()
          .among(recent.cluster()::topicNames)
          .forEach(topic -> topics.add(Map.entry(source.name(), topic)));
    }
    List<SourceRecord> records = new ArrayList<>();
    long room = Limits.DIFF_INPUT_BYTES;
    for (int left = topics.size(); left > 0 && records.size() < most; left--) {
      Map.Entry<String, String> next = topics.get(topics.size() - left);
      for (SourceRecord record :
          newest(recent, next.getValue(), (most - records.size() + left - 1) / left, room / left)) {
        records.add(record.readFor(next.getKey(), records.size() + 1L));
        room -= TopicConstraints.sizeOf(record.key(), record.value(), record.headers());
      }
    }
    return records;
  }

  /** By partition and offset, with rows that count from 1. */
  private static List<SourceRecord> newest(
      TopicSampler sampler, String topic, int most, long bytes) {
    List<ConsumerRecord<byte[], byte[]>> found =
        new ArrayList<>(
            sampler.newest(
                sampler.cluster().partitions(topic).keySet(),
                new TopicSampler.Budget(most, bytes, null, true)));
    found.sort(Comparator.comparingInt(ConsumerRecord::partition));
    List<SourceRecord> records = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> each : found) {
      records.add(of(each, records.size() + 1L));
    }
    return records;
  }

  public static SourceRecord of(ConsumerRecord<byte[], byte[]> record, long row) {
    return new SourceRecord(
        record.topic(),
        record.partition(),
        record.offset(),
        row,
        record.timestamp(),
        record.key(),
        record.value(),
        KafkaHeaders.of(record.headers()),
        0);
  }
}
