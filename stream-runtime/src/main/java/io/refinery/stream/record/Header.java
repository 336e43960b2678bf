package io.refinery.stream.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of a record's headers. Several may have the same key. */
@SuppressWarnings("ArrayRecordComponent") // A copy would cost every record.
public record Header(String key, byte @Nullable [] value) {
  public static Header of(String key, String text) {
    return new Header(key, text.getBytes(UTF_8));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Header header
        && key.equals(header.key)
        && Arrays.equals(value, header.value);
  }

  @Override
  public int hashCode() {
    return 31 * key.hashCode() + Arrays.hashCode(value);
  }

  /** The value of the last of these headers that has the key, if any has. */
  public static byte @Nullable [] last(List<Header> headers, String key) {
    for (int i = headers.size() - 1; i >= 0; i--) {
      if (headers.get(i).key.equals(key)) {
        return headers.get(i).value;
      }
    }
    return null;
  }

  /** Adds those that a target sets. Null gives none, and any value but bytes is written as text. */
  public static void addAll(Map<String, @Nullable Object> values, List<Header> headers) {
    values.forEach(
        (name, value) -> {
          if (value != null) {
            headers.add(
                value instanceof Bytes bytes
                    ? new Header(name, bytes.array())
                    : of(name, Values.text(value)));
          }
        });
  }
}
