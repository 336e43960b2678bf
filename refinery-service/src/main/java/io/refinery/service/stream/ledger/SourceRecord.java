package io.refinery.service.stream.ledger;

import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.service.stream.topic.Buffers;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A record as it came, and where from.
 *
 * @param row its number among the records that the flow has read from its partition
 * @param timestamp negative for a record that has none
 * @param oversize the size of a record too large to carry, whose contents are left out; otherwise 0
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every record.
public record SourceRecord(
    String topic,
    int partition,
    long offset,
    long row,
    long timestamp,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers,
    long oversize) {

  /** Where the record is, as users see it. */
  public String origin() {
    return topic + "/" + partition + "/" + offset;
  }

  public SourceRecord withoutContents(long oversize) {
    return new SourceRecord(
        topic, partition, offset, row, timestamp, null, null, List.of(), oversize);
  }

  public StoredRecord stored() {
    return new StoredRecord(
        topic,
        partition,
        offset,
        row,
        timestamp,
        Buffers.of(key),
        Buffers.of(value),
        Buffers.storedHeaders(headers),
        oversize);
  }

  public static SourceRecord of(StoredRecord stored) {
    return new SourceRecord(
        stored.getTopic(),
        stored.getPartition(),
        stored.getOffset(),
        stored.getRow(),
        stored.getTimestamp(),
        Buffers.bytes(stored.getKey()),
        Buffers.bytes(stored.getValue()),
        Buffers.headers(stored.getHeaders()),
        stored.getOversize());
  }
}
