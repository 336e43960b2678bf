package io.refinery.service.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.flow.Start;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.DeclinedException;
import java.time.Instant;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A publisher's wish to have history run again, as a header on the control topic carries it. */
public record Reprocessing(String from) {
  private static final String HEADER = "refinery.reprocess-from";

  public static @Nullable Reprocessing in(Headers headers) {
    Header header = headers.lastHeader(HEADER);
    return header == null || header.value() == null
        ? null
        : new Reprocessing(new String(header.value(), UTF_8));
  }

  void addTo(Headers headers) {
    headers.add(HEADER, from.getBytes(UTF_8));
  }

  /**
   * The time in milliseconds. One that is no time, or has not come yet, is {@link
   * DeclinedException}.
   */
  long since(String flow, long now) {
    Start start;
    try {
      start = Start.read(Node.Scalar.of(from.strip()));
    } catch (Refusal notATime) {
      start = new Start.Latest();
    }
    if (start instanceof Start.Earliest) {
      return 0;
    } else if (start instanceof Start.At at && !at.time().isAfter(Instant.ofEpochMilli(now))) {
      return at.time().isBefore(Instant.EPOCH) ? 0 : at.time().toEpochMilli();
    }
    throw DeclinedException.refused(
        flow,
        "history cannot be run again from "
            + Values.quote(from)
            + "; write earliest, or a past date or time with its zone, such as 2026-01-31T09:30:00Z");
  }

  static Finding note(StoredReprocessing accepted) {
    return Finding.of(
        "%s %s read again from %s, so the targets get those rows again, and steps that remember rows start afresh"
            .formatted(
                accepted.getTopic(),
                Names.isValidTopic(accepted.getTopic()) ? "is" : "are",
                accepted.getSince() == 0
                    ? "its beginning"
                    : Instant.ofEpochMilli(accepted.getSince())));
  }
}
