package io.refinery.stream.kafka.topic;

import io.refinery.stream.record.Header;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Headers;

/** Kafka's headers as the runtime takes them. */
public final class KafkaHeaders {
  private KafkaHeaders() {}

  public static List<Header> of(Headers headers) {
    var all = headers.toArray();
    if (all.length == 0) {
      return List.of();
    }
    List<Header> own = new ArrayList<>(all.length);
    for (var header : all) {
      own.add(new Header(header.key(), header.value()));
    }
    return own;
  }
}
