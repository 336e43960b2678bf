package io.refinery.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.Sinks;
import io.refinery.engine.value.Bytes;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record that a sink cannot write.
 *
 * @param key null, like the value, where the two are too large to pass on
 * @param origin a flow's source record, and {@code trace} what else the flow has noted
 */
public record RefusedRecord(
    TopicPartition partition,
    long offset,
    @Nullable String column,
    String reason,
    @Nullable Bytes key,
    @Nullable Bytes value,
    @Nullable String origin,
    @Nullable String trace) {
  private static final int LONGEST_NOTE = 2_000;

  public static RefusedRecord of(SinkRecord record, @Nullable String column, String reason) {
    byte[] key = (byte[]) record.key();
    byte[] value = (byte[]) record.value();
    boolean fits = length(key) + length(value) <= Limits.REFUSED_RECORD_BYTES;
    return new RefusedRecord(
        Records.partitionOf(record),
        record.originalKafkaOffset(),
        column == null ? null : note(column),
        note(reason),
        fits && key != null ? new Bytes(key) : null,
        fits && value != null ? new Bytes(value) : null,
        text(Records.header(record, Sinks.ORIGIN)),
        text(Records.header(record, Sinks.TRACE)));
  }

  public String place() {
    return partition.topic() + "/" + partition.partition() + "/" + offset;
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private static @Nullable String text(byte @Nullable [] header) {
    return header == null ? null : note(new String(header, UTF_8));
  }

  /** A reason may quote the very character that the database cannot store. */
  private static String note(String text) {
    String brief = text.substring(0, Math.min(text.length(), LONGEST_NOTE));
    return new String(brief.replace('\0', '?').getBytes(UTF_8), UTF_8);
  }
}
