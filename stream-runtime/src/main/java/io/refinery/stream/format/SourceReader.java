package io.refinery.stream.format;

import io.refinery.contracts.UnavailableException;
import io.refinery.engine.row.Reading;
import io.refinery.stream.record.Header;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source's records, on one thread. Either method may throw an {@link UnavailableException}.
 */
public interface SourceReader {
  /** The reader for the records of one of the source's topics. */
  default SourceReader on(String topic) {
    return this;
  }

  Reading value(byte[] value, List<Header> headers);

  /** Reads the {@link io.refinery.engine.row.Fields#bytes} of a value that it has read before. */
  default Reading again(byte[] bytes) {
    return value(bytes, List.of());
  }

  /**
   * The headers as the flow and its targets see them: the same list, unless an envelope has more.
   */
  default List<Header> headers(byte @Nullable [] value, List<Header> headers) {
    return headers;
  }

  /**
   * Makes of a value that was written by hand, as JSON, what {@link #value} makes of the source's.
   */
  default Reading corrected(Reading written) {
    return written;
  }

  /** The key as a value, or a {@link Failure}. It is read only if the flow asks for it. */
  @Nullable Object key(byte[] key, List<Header> headers);

  /** The key as far as its bytes can be made out, whatever the flow says of them. */
  default @Nullable Object decodeKey(byte[] key, List<Header> headers) {
    return PlainKeys.decode(key);
  }

  /** The bytes of another key in the same format, or a {@link Failure}. */
  Object replaceKey(byte[] key, List<Header> headers, Object replacement);

  /** Whether people can make sense of a key only once it is read. */
  default boolean hasBinaryKeys() {
    return false;
  }
}
