package io.refinery.stream.record;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.stream.StoredRecord;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record as it came, and where from.
 *
 * @param source the name of the flow's source that it was read for
 * @param row its number among the records that the flow has read in partitions of this number
 * @param timestamp negative for a record that has none
 * @param oversize the size of a record too large to carry, whose contents are left out; otherwise 0
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost every record.
public record SourceRecord(
    String source,
    String topic,
    int partition,
    long offset,
    long row,
    long timestamp,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers,
    long oversize,
    ReplayContext replayContext) {

  /** The rows of windows are numbered from here, apart from their task's source records. */
  private static final long WINDOW_ROWS = 1L << 62;

  /** A record of the lone source, on its first way. */
  public SourceRecord(
      String topic,
      int partition,
      long offset,
      long row,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> headers,
      long oversize) {
    this(
        Flow.LONE_SOURCE,
        topic,
        partition,
        offset,
        row,
        timestamp,
        key,
        value,
        headers,
        oversize,
        ReplayContext.NONE);
  }

  /** The row number of a record that an operator has made, which goes on from its step as JSON. */
  public static long madeRow(long number) {
    return WINDOW_ROWS + number;
  }

  /** Whether an operator has made it, of a window or otherwise. */
  public boolean isWindow() {
    return row > WINDOW_ROWS;
  }

  public SourceRecord with(ReplayContext next) {
    return new SourceRecord(
        source, topic, partition, offset, row, timestamp, key, value, headers, oversize, next);
  }

  public SourceRecord with(Header more) {
    return with(key, Stream.concat(headers.stream(), Stream.of(more)).toList());
  }

  public SourceRecord with(byte @Nullable [] otherKey, List<Header> otherHeaders) {
    return new SourceRecord(
        source,
        topic,
        partition,
        offset,
        row,
        timestamp,
        otherKey,
        value,
        otherHeaders,
        oversize,
        replayContext);
  }

  /** The record with another value, and nothing of its way so far. */
  public SourceRecord withValue(byte @Nullable [] other) {
    return new SourceRecord(
        source,
        topic,
        partition,
        offset,
        row,
        timestamp,
        key,
        other,
        headers,
        0,
        ReplayContext.NONE);
  }

  /** The same record, as one of this source's. */
  public SourceRecord readFor(String otherSource, long otherRow) {
    return new SourceRecord(
        otherSource,
        topic,
        partition,
        offset,
        otherRow,
        timestamp,
        key,
        value,
        headers,
        oversize,
        replayContext);
  }

  /** The record with a value written by hand: a JSON object, or else the source's own bytes. */
  public SourceRecord corrected(byte[] newValue, boolean asObject) {
    ReplayContext next = replayContext.correctedAs(asObject);
    return new SourceRecord(
        source, topic, partition, offset, row, timestamp, key, newValue, headers, 0, next);
  }

  /** Where the record is, as users see it. */
  public String origin() {
    return topic + "/" + partition + "/" + offset;
  }

  public SourceRecord withoutContents(long oversize) {
    return new SourceRecord(
        source,
        topic,
        partition,
        offset,
        row,
        timestamp,
        null,
        null,
        List.of(),
        oversize,
        replayContext);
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
        oversize,
        replayContext.stored(),
        source);
  }

  public static SourceRecord of(StoredRecord stored) {
    return new SourceRecord(
        stored.getSourceName(),
        stored.getTopic(),
        stored.getPartition(),
        stored.getOffset(),
        stored.getRow(),
        stored.getTimestamp(),
        Buffers.bytes(stored.getKey()),
        Buffers.bytes(stored.getValue()),
        Buffers.headers(stored.getHeaders()),
        stored.getOversize(),
        ReplayContext.of(stored.getTrail()));
  }
}
