package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Sinks;
import io.refinery.engine.plan.OutputMetadata;
import io.refinery.engine.row.Origin;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.Provenance;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes the headers of one version's outputs. It serves one thread. */
final class OutputHeaders {
  private static final int OWN = 2;

  private final Header version;
  // What the origins of one partition's records start with.
  private String topic = "";
  private int partition;
  private byte[] place = new byte[0];

  OutputHeaders(Header version) {
    this.version = version;
  }

  /** The source record's, less those that an earlier flow gave it, then the target's and ours. */
  List<Header> of(SourceRecord source, OutputMetadata metadata) {
    List<Header> headers = new ArrayList<>(source.headers().size() + OWN);
    for (int i = 0; i < source.headers().size(); i++) {
      Header header = source.headers().get(i);
      String key = header.key();
      if (!key.equals(OutputWriter.VERSION)
          && !key.equals(Sinks.ORIGIN)
          && !key.equals(Provenance.HEADER)
          && !metadata.headers().containsKey(key)) {
        headers.add(header);
      }
    }
    if (!metadata.headers().isEmpty()) {
      Header.addAll(metadata.headers(), headers);
    }
    headers.add(version);
    headers.add(new Header(Sinks.ORIGIN, origin(source)));
    return headers;
  }

  /** {@link SourceRecord#origin} in one array and no string, as every record has one. */
  private byte[] origin(SourceRecord source) {
    Provenance made = source.isWindow() ? Provenance.of(source) : null;
    if (made != null) {
      Origin.Position from = made.position();
      return (from.topic() + "/" + from.partition() + "/" + from.offset()).getBytes(UTF_8);
    } else if (source.partition() != partition || !source.topic().equals(topic)) {
      topic = source.topic();
      partition = source.partition();
      place = (topic + "/" + partition + "/").getBytes(UTF_8);
    }
    int digits = 1;
    for (long rest = source.offset(); rest >= 10; rest /= 10) {
      digits++;
    }
    byte[] origin = Arrays.copyOf(place, place.length + digits);
    long rest = source.offset();
    for (int at = origin.length - 1; at >= place.length; at--, rest /= 10) {
      origin[at] = (byte) ('0' + rest % 10);
    }
    return origin;
  }
}
