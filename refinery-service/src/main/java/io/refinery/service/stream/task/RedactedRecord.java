package io.refinery.service.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.registry.WireReader;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Redaction;
import io.refinery.engine.value.Failure;
import io.refinery.service.stream.format.SourceReader;
import io.refinery.service.stream.ledger.SourceRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.header.Header;

/** A source record as targets get it: with the key and headers that the privacy steps have left. */
final class RedactedRecord {
  private RedactedRecord() {}

  private record Concealed(String key, String text) implements Header {
    @Override
    public byte[] value() {
      return text.getBytes(UTF_8);
    }
  }

  private record Renamed(String key, Header original) implements Header {
    @Override
    public byte[] value() {
      return original.value();
    }
  }

  static Fate write(
      SourceRecord source,
      Redaction redaction,
      SourceReader reader,
      Function<SourceRecord, Fate> writing) {
    List<Header> headers = new ArrayList<>(source.headers());
    redaction
        .headers()
        .forEach(
            (place, text) -> headers.set(place, new Concealed(headers.get(place).key(), text)));
    redaction
        .headerNames()
        .forEach((place, name) -> headers.set(place, new Renamed(name, headers.get(place))));
    byte[] key = source.key();
    if (key != null && redaction.key() != null) {
      Object encoded = reader.replaceKey(key, source.headers(), redaction.key());
      if (encoded instanceof Failure failure) {
        return Fate.rejected(Reject.TARGET, "the key cannot be hidden: " + failure.reason());
      }
      key = (byte[]) encoded;
      // The new key starts with its schema's id.
      headers.removeIf(header -> header.key().equals(WireReader.KEY_HEADER));
    }
    return writing.apply(
        new SourceRecord(
            source.topic(),
            source.partition(),
            source.offset(),
            source.row(),
            source.timestamp(),
            key,
            source.value(),
            headers,
            source.oversize(),
            source.trail()));
  }
}
