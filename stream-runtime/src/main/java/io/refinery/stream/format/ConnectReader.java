package io.refinery.stream.format;

import io.refinery.connectors.envelope.ConnectEnvelope;
import io.refinery.engine.row.Reading;
import io.refinery.stream.record.Header;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a topic that Connect's JSON converter wrote with schemas. Keys may have the envelope too.
 */
record ConnectReader(SourceReader records, ConnectEnvelope envelope) implements SourceReader {
  @Override
  public Reading value(byte[] value, List<Header> headers) {
    return envelope.unwrap(records.value(value, headers));
  }

  @Override
  public Reading corrected(Reading written) {
    return envelope.unwrap(written);
  }

  @Override
  public @Nullable Object key(byte[] key, List<Header> headers) {
    return decodeKey(key, headers) instanceof Map<?, ?> whole && ConnectEnvelope.isEnvelope(whole)
        ? ConnectEnvelope.valueIn(whole)
        : records.key(key, headers);
  }

  @Override
  public @Nullable Object decodeKey(byte[] key, List<Header> headers) {
    return records.decodeKey(key, headers);
  }

  @Override
  public Object replaceKey(byte[] key, List<Header> headers, Object replacement) {
    return records.replaceKey(key, headers, replacement);
  }

  @Override
  public boolean hasBinaryKeys() {
    return records.hasBinaryKeys();
  }
}
