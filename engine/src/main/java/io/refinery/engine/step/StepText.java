package io.refinery.engine.step;

import io.refinery.engine.value.Json;
import java.util.LinkedHashMap;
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

  /** A step to write, whose parameters are given as names and values in turn. More may be put. */
  public static Map<String, Object> step(String op, Object... parameters) {
    Map<String, Object> step = new LinkedHashMap<>();
    step.put("op", op);
    for (int i = 0; i < parameters.length; i += 2) {
      step.put((String) parameters[i], parameters[i + 1]);
    }
    return step;
  }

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
