package io.refinery.stream.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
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
}
