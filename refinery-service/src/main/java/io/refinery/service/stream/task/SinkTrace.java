package io.refinery.service.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Sinks;
import io.refinery.service.stream.ledger.SourceRecord;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * What a row for a sink says of its source record, so that a refusal can become a reject.
 *
 * @param task the one that keeps the record's account
 * @param whole whether a replay of the source record would make this row, and no other
 */
public record SinkTrace(String origin, int task, long row, int version, boolean whole) {
  public static SinkTrace of(ConsumerRecord<byte[], byte[]> record) {
    String[] trace = text(record, Sinks.TRACE).split("/", -1);
    return new SinkTrace(
        text(record, Sinks.ORIGIN),
        Integer.parseInt(trace[0]),
        Long.parseLong(trace[1]),
        Integer.parseInt(text(record, Outputs.VERSION)),
        trace[2].equals("1"));
  }

  public static boolean isOwn(Header header) {
    return header.key().equals(Sinks.ORIGIN) || header.key().equals(Sinks.TRACE);
  }

  /** The record with its trace, in place of the source's headers, for which sinks have no use. */
  @SuppressWarnings("ReferenceEquality") // A copy of the order, as in a replay, must empty nothing.
  static Outgoing added(Outgoing record, SourceRecord source, int task, boolean whole) {
    List<Header> headers = new ArrayList<>(record.headers());
    headers.removeIf(
        header -> !header.key().equals(Outputs.VERSION) && header != Truncations.ORDER);
    headers.add(new RecordHeader(Sinks.ORIGIN, source.origin().getBytes(UTF_8)));
    headers.add(
        new RecordHeader(
            Sinks.TRACE, (task + "/" + source.row() + (whole ? "/1" : "/0")).getBytes(UTF_8)));
    return new Outgoing(record.topic(), record.partition(), record.key(), record.value(), headers);
  }

  private static String text(ConsumerRecord<byte[], byte[]> record, String header) {
    return new String(record.headers().lastHeader(header).value(), UTF_8);
  }
}
