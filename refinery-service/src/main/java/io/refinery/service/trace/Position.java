package io.refinery.service.trace;

import io.refinery.stream.record.SourceRecord;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A record's place in Kafka. */
record Position(String topic, int partition, long offset) {
  private static final Pattern FORM = Pattern.compile("([^/]+)/(\\d{1,9})/(\\d{1,18})");

  static @Nullable Position parse(@Nullable String text) {
    Matcher parts = FORM.matcher(Objects.toString(text, ""));
    return parts.matches()
        ? new Position(
            parts.group(1), Integer.parseInt(parts.group(2)), Long.parseLong(parts.group(3)))
        : null;
  }

  static Position of(SourceRecord record) {
    return new Position(record.topic(), record.partition(), record.offset());
  }

  TopicPartition topicPartition() {
    return new TopicPartition(topic, partition);
  }

  @Override
  public String toString() {
    return topic + "/" + partition + "/" + offset;
  }
}
