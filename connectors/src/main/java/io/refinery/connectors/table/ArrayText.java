package io.refinery.connectors.table;

import static java.util.stream.Collectors.joining;

import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's text for an array, such as {@code {1,NULL,"a b"}}, and for what it holds. */
final class ArrayText {
  private final String text;
  private final Function<String, @Nullable Object> element;
  private int at;

  private ArrayText(String text, Function<String, @Nullable Object> element) {
    this.text = text;
    this.element = element;
  }

  /** A list, of lists for more dimensions. Bounds such as {@code [0:1]=} are left out. */
  static Object read(String text, Function<String, @Nullable Object> element) {
    return new ArrayText(text.substring(text.indexOf('{')), element).list();
  }

  static String write(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(ArrayText::writeItem).collect(joining(",", "{", "}"));
    }
    return value instanceof Bytes bytes
        ? "\\x" + HexFormat.of().formatHex(bytes.array())
        : Values.text(value);
  }

  private static String writeItem(@Nullable Object item) {
    if (item == null) {
      return "NULL";
    }
    String written = write(item);
    return item instanceof List
        ? written
        : '"' + written.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private List<@Nullable Object> list() {
    List<@Nullable Object> items = new ArrayList<>();
    at++;
    while (text.charAt(at) != '}') {
      items.add(text.charAt(at) == '{' ? list() : text.charAt(at) == '"' ? quoted() : plain());
      at += text.charAt(at) == ',' ? 1 : 0;
    }
    at++;
    return Collections.unmodifiableList(items);
  }

  private @Nullable Object quoted() {
    StringBuilder item = new StringBuilder();
    for (at++; text.charAt(at) != '"'; at++) {
      at += text.charAt(at) == '\\' ? 1 : 0;
      item.append(text.charAt(at));
    }
    at++;
    return element.apply(item.toString());
  }

  private @Nullable Object plain() {
    int start = at;
    while (text.charAt(at) != ',' && text.charAt(at) != '}') {
      at++;
    }
    String item = text.substring(start, at);
    return item.equals("NULL") ? null : element.apply(item);
  }
}
