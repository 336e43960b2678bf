package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.Sinks;
import io.refinery.contracts.flow.Flow;
import io.refinery.stream.change.Truncations;
import io.refinery.stream.operator.OutputWriter;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * What a row for a sink says of its source record, so that a refusal can become a reject.
 *
 * @param task the one that keeps the record's account
 * @param whole whether a replay of the source record would make this row, and no other
 */
public record SinkTrace(
    String origin, String source, int task, long row, int version, boolean whole) {
  public static SinkTrace of(List<Header> headers) {
    String[] trace = text(headers, Sinks.TRACE).split("/", 4);
    return new SinkTrace(
        text(headers, Sinks.ORIGIN),
        trace.length > 3 ? trace[3] : Flow.LONE_SOURCE,
        Integer.parseInt(trace[0]),
        Long.parseLong(trace[1]),
        Integer.parseInt(text(headers, OutputWriter.VERSION)),
        trace[2].equals("1"));
  }

  public static boolean isOwn(Header header) {
    return header.key().equals(Sinks.ORIGIN) || header.key().equals(Sinks.TRACE);
  }

  /** The record with its trace, in place of the source's headers, for which sinks have no use. */
  @SuppressWarnings("ReferenceEquality") // A copy of the order, as in a replay, must empty nothing.
  static OutputRecord added(OutputRecord record, SourceRecord source, int task, boolean whole) {
    List<Header> headers = new ArrayList<>(record.headers());
    headers.removeIf(
        header -> !header.key().equals(OutputWriter.VERSION) && header != Truncations.ORDER);
    headers.add(new Header(Sinks.ORIGIN, source.origin().getBytes(UTF_8)));
    headers.add(
        new Header(
            Sinks.TRACE,
            (task
                    + "/"
                    + source.row()
                    + (whole ? "/1" : "/0")
                    + (source.source().equals(Flow.LONE_SOURCE) ? "" : "/" + source.source()))
                .getBytes(UTF_8)));
    return new OutputRecord(
        record.topic(), record.partition(), record.key(), record.value(), headers);
  }

  private static String text(List<Header> headers, String key) {
    Header last =
        headers.stream()
            .filter(each -> each.key().equals(key))
            .reduce((one, next) -> next)
            .orElseThrow();
    return new String(requireNonNull(last.value()), UTF_8);
  }
}
