package io.refinery.service.project;

import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.engine.value.Json;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes single values in a YAML or JSON text, and leaves its layout and comments as they are. */
public final class YamlEditor {
  /**
   * Gives the value that is to stand at a path of keys, such as "source.flow". Lists add no key.
   */
  public interface Rule {
    String at(String path, String value);
  }

  private final Rule rule;
  private final Map<Node.Scalar, String> changed = new HashMap<>();

  private YamlEditor(Rule rule) {
    this.rule = rule;
  }

  /** A text that cannot be parsed, as a draft may be, stays as it is. */
  public static String of(String text, Rule rule) {
    YamlEditor rewording = new YamlEditor(rule);
    Object wanted;
    try {
      wanted = rewording.walk("", FlowParameters.fill(Documents.parse(text)));
    } catch (Refusal unreadable) {
      return text;
    }
    String spliced = rewording.splice(text);
    // An anchored value stands in other places too, which only a text without anchors tells apart.
    return says(spliced, wanted) ? spliced : Json.write(wanted) + "\n";
  }

  /** The text with a key at its top, unless it has that key or is no mapping. */
  static String including(String text, String key, String value) {
    try {
      return FlowParameters.fill(Documents.parse(text)) instanceof Node.Mapping keys
              && keys.get(key) == null
              && !keys.entries().isEmpty()
          ? setting(text, key, value)
          : text;
    } catch (Refusal unreadable) {
      return text;
    }
  }

  /** The text with a value at a path, whose last key may be new in a mapping that has others. */
  static String setting(String text, String path, Object value) {
    Node document = FlowParameters.fill(Documents.parse(text));
    List<String> keys = List.of(path.split("\\.", -1));
    String key = keys.get(keys.size() - 1);
    Node.Mapping parent = (Node.Mapping) document;
    for (String above : keys.subList(0, keys.size() - 1)) {
      parent = (Node.Mapping) parent.nearest(above);
    }
    Node old = parent.get(key);
    int at = (old == null ? parent.entries().get(0).key() : old).span().start();
    String written = Json.write(value);
    if (old == null && text.charAt(parent.span().start()) == '{') {
      written = Json.write(key) + ": " + written + ", ";
    } else if (old == null) {
      String margin = text.substring(text.lastIndexOf('\n', at) + 1, at);
      written =
          key
              + ": "
              + (value instanceof String one ? YamlText.scalar(one) : written)
              + "\n"
              + margin;
    }
    String spliced =
        text.substring(0, at) + written + text.substring(old == null ? at : old.span().end());
    Object wanted = with(document, keys, value);
    return says(spliced, wanted) ? spliced : Json.write(wanted) + "\n";
  }

  private static Object with(Node mapping, List<String> path, Object value) {
    Map<String, Object> values = new LinkedHashMap<>(((Node.Mapping) mapping).value());
    String key = path.get(0);
    values.put(
        key,
        path.size() == 1 ? value : with(mapping.nearest(key), path.subList(1, path.size()), value));
    return values;
  }

  private @Nullable Object walk(String path, Node node) {
    if (node instanceof Node.Mapping mapping) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (Node.Mapping.Entry entry : mapping.entries()) {
        String key = entry.key().text();
        values.put(key, walk(path.isEmpty() ? key : path + "." + key, entry.value()));
      }
      return values;
    } else if (node instanceof Node.Sequence sequence) {
      return sequence.items().stream().map(item -> walk(path, item)).toList();
    }
    Node.Scalar scalar = (Node.Scalar) node;
    String value = scalar.value() == null ? scalar.text() : rule.at(path, scalar.text());
    if (value.equals(scalar.text())) {
      return scalar.value();
    }
    changed.put(scalar, value);
    return value;
  }

  private String splice(String text) {
    StringBuilder result = new StringBuilder(text);
    changed.entrySet().stream()
        .sorted(Comparator.comparingInt(change -> -change.getKey().span().start()))
        .forEach(
            change -> {
              Node.Scalar old = change.getKey();
              String written =
                  old.written().startsWith("\"")
                      ? Json.write(change.getValue())
                      : YamlText.scalar(change.getValue());
              result.replace(old.span().start(), old.span().end(), written);
            });
    return result.toString();
  }

  private static boolean says(String text, @Nullable Object wanted) {
    try {
      return Objects.equals(FlowParameters.fill(Documents.parse(text)).value(), wanted);
    } catch (Refusal broken) {
      return false;
    }
  }
}
