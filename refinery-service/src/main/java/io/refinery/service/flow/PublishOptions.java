package io.refinery.service.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Topics;
import java.util.Arrays;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * What a record of the control topic asks for beside its text.
 *
 * @param force consents to dropping open rejects, or to writing a target's records again
 * @param trial whether the decision is only rehearsed, and so must register no schema
 */
public record PublishOptions(@Nullable Reprocessing again, boolean force, boolean trial) {
  private static final String FORCE = "refinery.force";

  public static PublishOptions in(Headers headers) {
    Header force = headers.lastHeader(FORCE);
    return new PublishOptions(
        Reprocessing.in(headers),
        force != null && Arrays.equals(force.value(), "true".getBytes(UTF_8)),
        false);
  }

  Header[] headers() {
    ProducerRecord<String, byte[]> record = new ProducerRecord<>(Topics.FLOWS, null);
    if (again != null) {
      again.addTo(record.headers());
    }
    if (force) {
      record.headers().add(FORCE, "true".getBytes(UTF_8));
    }
    return record.headers().toArray();
  }
}
