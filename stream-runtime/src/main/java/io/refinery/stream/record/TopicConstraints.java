package io.refinery.stream.record;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topic's conditions for a record. One that the broker refuses ends the whole transaction, so
 * each record is held to them first.
 */
public record TopicConstraints(
    String topic,
    String topicId,
    int partitions,
    Placement placement,
    boolean compacted,
    long maxBytes,
    long maxMillisBehind,
    long maxMillisAhead) {

  private static final int BATCH_AND_RECORD_OVERHEAD = 128;
  private static final int HEADER_OVERHEAD = 10;

  /** How the records that have a key find their partition. */
  public enum Placement {
    /** They stay with the rest of their source partition. */
    BY_SOURCE,
    /** The topic has the source's partitions, so a key stays wherever its producer put it. */
    BY_NEW_KEY,
    /** As Java's producer would place them. */
    BY_KEY
  }

  /** The most that a record takes in a batch of its own, even if compression makes it longer. */
  public static long sizeOf(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
    long size = BATCH_AND_RECORD_OVERHEAD + length(key) + length(value);
    for (int i = 0; i < headers.size(); i++) {
      Header header = headers.get(i);
      size += HEADER_OVERHEAD + utf8Length(header.key()) + length(header.value());
    }
    return size + size / 2048;
  }

  /** Why the topic would refuse this record, if it would. */
  public @Nullable String objection(
      byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
    if (key == null && compacted) {
      return "the record has no key, which the compacted topic " + topic + " needs";
    }
    long size = sizeOf(key, value, headers);
    return size <= maxBytes
        ? null
        : "the record would take %d bytes, and %s takes %d (max.message.bytes)"
            .formatted(size, topic, maxBytes);
  }

  /** Why the topic would refuse this timestamp, if it would. */
  public @Nullable String objectionTo(long timestamp, long now) {
    return takesTimestamp(timestamp, now)
        ? null
        : "its timestamp, %s, is further from now than %s allows (message.timestamp.*.max.ms)"
            .formatted(Instant.ofEpochMilli(timestamp), topic);
  }

  public boolean takesTimestamp(long timestamp, long now) {
    return timestamp - now <= maxMillisAhead && now - timestamp <= maxMillisBehind;
  }

  /** Whether a record goes where its key leads, given the key that it had in the source. */
  public boolean placesByKey(byte[] key, byte @Nullable [] sourceKey) {
    return placement == Placement.BY_KEY
        || (placement == Placement.BY_NEW_KEY && !Arrays.equals(key, sourceKey));
  }

  /** The source's partition where the topic has it. Either way, its records stay together. */
  public int partitionFor(int sourcePartition) {
    return sourcePartition % partitions;
  }

  private static int utf8Length(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return text.getBytes(StandardCharsets.UTF_8).length;
      }
    }
    return text.length();
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
