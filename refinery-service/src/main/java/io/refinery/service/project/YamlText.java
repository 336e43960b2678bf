package io.refinery.service.project;

import io.refinery.engine.value.Json;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the flat YAML of definitions, which reads back as the same texts. */
public final class YamlText {
  private static final Pattern PLAIN = Pattern.compile("(?!(?i:true|false|null)$)[A-Za-z][\\w.-]*");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\x7F-\\x9F\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");

  private final StringBuilder text = new StringBuilder();

  /** Adds a key, unless its value is null. */
  public YamlText put(String key, @Nullable Object value) {
    if (value != null) {
      text.append(key).append(": ").append(scalar(value)).append('\n');
    }
    return this;
  }

  public YamlText putList(String key, List<YamlText> items) {
    text.append(key).append(":\n");
    items.forEach(item -> text.append("  - ").append(item.toString().indent(4).substring(4)));
    return this;
  }

  static String scalar(Object value) {
    if (value instanceof String word && PLAIN.matcher(word).matches()) {
      return word;
    }
    return UNPRINTABLE
        .matcher(Json.write(value))
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
