package io.refinery.engine.step;

import io.refinery.engine.value.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a step as people write one: YAML on one line, with quotes only where they are needed. */
public final class StepText {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:true|false|null)$)[A-Za-z_][A-Za-z0-9_]*+");

  private StepText() {}

  public static String of(@Nullable Object value) {
    if (value instanceof Map<?, ?> mapping) {
      return mapping.entrySet().stream()
          .map(entry -> of(entry.getKey()) + ": " + of(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    } else if (value instanceof List<?> list) {
      return list.stream().map(StepText::of).collect(Collectors.joining(", ", "[", "]"));
    }
    return value instanceof String text && PLAIN.matcher(text).matches() ? text : Json.write(value);
  }
}
