package io.refinery.stream.format;

import io.refinery.engine.row.Reading;
import io.refinery.stream.record.Header;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A reader for each of a source's topics, as a schema's id may mean another schema on each. */
final class TopicReaders implements SourceReader {
  private final Function<@Nullable String, SourceReader> newReader;
  private final Map<String, SourceReader> readers = new HashMap<>();
  private final SourceReader any;

  TopicReaders(Function<@Nullable String, SourceReader> newReader) {
    this.newReader = newReader;
    any = newReader.apply(null);
  }

  @Override
  public SourceReader on(String topic) {
    return readers.computeIfAbsent(topic, newReader);
  }

  @Override
  public Reading value(byte[] value, List<Header> headers) {
    return any.value(value, headers);
  }

  @Override
  public Reading corrected(Reading written) {
    return any.corrected(written);
  }

  @Override
  public @Nullable Object key(byte[] key, List<Header> headers) {
    return any.key(key, headers);
  }

  @Override
  public @Nullable Object decodeKey(byte[] key, List<Header> headers) {
    return any.decodeKey(key, headers);
  }

  @Override
  public Object replaceKey(byte[] key, List<Header> headers, Object replacement) {
    return any.replaceKey(key, headers, replacement);
  }

  @Override
  public boolean hasBinaryKeys() {
    return any.hasBinaryKeys();
  }
}
