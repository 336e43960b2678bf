package io.refinery.stream.format;

import io.refinery.connectors.debezium.Debezium;
import io.refinery.connectors.registry.WireReader;
import io.refinery.contracts.flow.KeyFormat;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.stream.record.Header;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads a topic of Debezium's events.
 *
 * @param framedKeys reads a key that has a schema in the registry
 * @param keyFormat null where the flow gives none, and each key's first byte says
 */
record ChangeReader(
    SourceReader events,
    BiFunction<byte[], List<Header>, Reading> framedKeys,
    @Nullable KeyFormat keyFormat,
    Debezium debezium,
    JsonRowReader jsonKeys)
    implements SourceReader {

  @Override
  public Reading value(byte[] value, List<Header> headers) {
    return debezium.unwrap(events.value(value, headers));
  }

  @Override
  public Reading corrected(Reading written) {
    return debezium.unwrap(written);
  }

  @Override
  public @Nullable Object key(byte[] key, List<Header> headers) {
    Reading columns =
        switch (keyFormat == null ? formatOf(key, headers) : keyFormat) {
          case AVRO, PROTOBUF -> framedKeys.apply(key, headers);
          case JSON ->
              formatOf(key, headers) == KeyFormat.JSON
                  ? jsonKeys.read(key)
                  : framedKeys.apply(key, headers);
          case STRING -> null;
        };
    return columns instanceof Fields fields ? debezium.key(fields) : events.key(key, headers);
  }

  @Override
  public @Nullable Object decodeKey(byte[] key, List<Header> headers) {
    return key(key, headers) instanceof Map<?, ?> columns
        ? columns
        : events.decodeKey(key, headers);
  }

  @Override
  public Object replaceKey(byte[] key, List<Header> headers, Object replacement) {
    return events.replaceKey(key, headers, replacement);
  }

  @Override
  public boolean hasBinaryKeys() {
    return true;
  }

  private static KeyFormat formatOf(byte[] key, List<Header> headers) {
    boolean framed =
        (key.length > 0 && key[0] == 0)
            || headers.stream().anyMatch(header -> header.key().equals(WireReader.KEY_HEADER));
    return framed ? KeyFormat.AVRO : KeyFormat.JSON;
  }
}
