package io.refinery.stream.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.Utf8;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Values;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Keys that are not Avro, read by what their bytes look like. */
final class PlainKeys {
  private PlainKeys() {}

  /** JSON, text, or a number as Kafka's serializers write it. Different keys stay different. */
  static @Nullable Object decode(byte[] key) {
    if (key.length == Long.BYTES && key[0] == 0) {
      return ByteBuffer.wrap(key).getLong();
    } else if (key.length == Integer.BYTES && key[0] == 0) {
      return (long) ByteBuffer.wrap(key).getInt();
    }
    String text = new String(key, UTF_8);
    if (text.indexOf('\uFFFD') >= 0 && !Utf8.isValid(key)) {
      return new String(key, ISO_8859_1);
    }
    Object parsed = opensAsJson(key) ? Json.parse(text) : text;
    return parsed instanceof Failure ? text : parsed;
  }

  static byte[] encode(Object key, byte[] original, boolean isJson) {
    return (isJson || opensAsJson(original) ? Json.write(key) : Values.text(key)).getBytes(UTF_8);
  }

  private static boolean opensAsJson(byte[] key) {
    return key.length > 1 && (key[0] == '{' || key[0] == '[' || key[0] == '"');
  }
}
