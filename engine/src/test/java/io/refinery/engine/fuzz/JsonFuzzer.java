package io.refinery.engine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.JsonRowWriter;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.JsonDecoder;
import io.refinery.engine.value.JsonScanner;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The JSON scanner, and all that reads what it has passed, against Jackson. */
public final class JsonFuzzer {
  private static final Object INVALID = new Object();
  private static final ObjectMapper JACKSON =
      new ObjectMapper()
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private JsonFuzzer() {}

  /** A bar parts records, so that one is also read by its likeness to the one before. */
  public static void fuzzerTestOneInput(byte[] input) {
    JsonRowReader reader = new JsonRowReader();
    int start = 0;
    for (int end = 0; end <= input.length; end++) {
      if (end == input.length || input[end] == '|') {
        check(Arrays.copyOfRange(input, start, end), reader);
        start = end + 1;
      }
    }
  }

  private static void check(byte[] json, JsonRowReader reader) {
    Object expected = byJackson(json);
    Failure fault = new JsonScanner().scan(json);
    Reading reading = reader.read(json);
    same(reading.getClass(), new JsonRowReader().read(json).getClass());
    if (fault != null) {
      same(expected == INVALID || fault.reason().contains("limit"), true);
      return;
    }
    same(comparable(JsonDecoder.decode(json, 0)), expected);
    if (reading instanceof Fields fields) {
      Row row = new Row(fields, new Origin.Numbered(1));
      ByteSink written = new ByteSink(json.length);
      new JsonRowWriter().write(row, written);
      same(byJackson(written.toArray()), expected);
      same(comparable(row.toObject()), expected);
    }
  }

  /** Jackson lets some faulty UTF-8 pass, so the JDK judges that. */
  private static @Nullable Object byJackson(byte[] json) {
    try {
      return comparable(
          JACKSON.readValue(
              UTF_8.newDecoder().decode(ByteBuffer.wrap(json)).toString(), Object.class));
    } catch (CharacterCodingException | JsonProcessingException | NumberFormatException e) {
      return INVALID;
    }
  }

  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof Map<?, ?> object) {
      return object.entrySet().stream()
          .map(
              member ->
                  new AbstractMap.SimpleEntry<>(member.getKey(), comparable(member.getValue())))
          .toList();
    } else if (value instanceof List<?> list) {
      return Optional.of(list.stream().map(JsonFuzzer::comparable).toList());
    }
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }

  static void same(@Nullable Object found, @Nullable Object expected) {
    if (!Objects.equals(found, expected)) {
      throw new AssertionError("found " + found + " in place of " + expected);
    }
  }
}
