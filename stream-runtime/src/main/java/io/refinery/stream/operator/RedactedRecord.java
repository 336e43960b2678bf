package io.refinery.stream.operator;

import io.refinery.connectors.registry.WireReader;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Redaction;
import io.refinery.engine.value.Failure;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A source record as targets get it: with the key and headers that the privacy steps have left. */
final class RedactedRecord {
  private RedactedRecord() {}

  static RowResult write(
      SourceRecord source,
      Redaction redaction,
      SourceReader reader,
      Function<SourceRecord, RowResult> writing) {
    Object hidden = of(source, redaction, reader);
    return hidden instanceof Failure failure
        ? RowResult.rejected(Reject.TARGET, "the key cannot be hidden: " + failure.reason())
        : writing.apply((SourceRecord) hidden);
  }

  /** The record, or a {@link Failure} if its key cannot be hidden. */
  static Object of(SourceRecord source, Redaction redaction, SourceReader reader) {
    List<Header> headers = new ArrayList<>(source.headers());
    redaction
        .headers()
        .forEach((place, text) -> headers.set(place, Header.of(headers.get(place).key(), text)));
    redaction
        .headerNames()
        .forEach((place, name) -> headers.set(place, new Header(name, headers.get(place).value())));
    byte[] key = source.key();
    if (key != null && redaction.key() != null) {
      Object encoded = reader.replaceKey(key, source.headers(), redaction.key());
      if (encoded instanceof Failure) {
        return encoded;
      }
      key = (byte[]) encoded;
      // The new key starts with its schema's id.
      headers.removeIf(header -> header.key().equals(WireReader.KEY_HEADER));
    }
    return source.with(key, headers);
  }
}
