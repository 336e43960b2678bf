package io.refinery.engine.reference;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.declaration.Written;
import io.refinery.engine.value.Text;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A page of the reference, in Markdown. */
final class Page {
  private final StringBuilder text = new StringBuilder();

  Page(String title, String introduction) {
    paragraph(
        "<!-- Written by `refinery reference` from the declarations in the source. Edit those. -->");
    heading(1, title).paragraph(introduction);
  }

  Page heading(int level, String title) {
    return paragraph("#".repeat(level) + " " + title);
  }

  Page paragraph(String markdown) {
    text.append(text.isEmpty() ? "" : "\n").append(markdown).append('\n');
    return this;
  }

  Page block(String language, String content) {
    return paragraph("```" + language + "\n" + content + "\n```");
  }

  Page table(List<String> header, List<List<String>> rows) {
    String body = rows.stream().map(Page::row).collect(Collectors.joining("\n"));
    return paragraph(row(header) + "\n|" + "---|".repeat(header.size()) + "\n" + body);
  }

  /** A table of keys, with those of a nested mapping under its own. */
  Page keys(List<Parameter> keys, boolean withNested) {
    List<List<String>> rows = new ArrayList<>();
    addKeys("", keys, withNested, rows);
    return rows.isEmpty() ? this : table(List.of("Key", "Takes", "Default", "What it is"), rows);
  }

  private static void addKeys(
      String prefix, List<Parameter> keys, boolean withNested, List<List<String>> rows) {
    for (Parameter key : keys) {
      String names =
          (key.alias() == null ? "" : code(key.alias()) + " or ") + code(prefix + key.name());
      String otherwise =
          key.required() ? "required" : key.otherwise() == null ? "" : code(key.otherwise());
      rows.add(List.of(names, describe(key.type()), otherwise, prose(key.help())));
      Class<?> inner = innermost(key.type());
      if (withNested && inner.isRecord() && !inner.isAnnotationPresent(Written.class)) {
        addKeys(prefix + key.name() + ".", Parameter.allOf(inner), true, rows);
      }
    }
  }

  private static Class<?> innermost(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return innermost(arguments[arguments.length - 1]);
    }
    return (Class<?>) type;
  }

  private static String describe(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class
          ? "name → " + describe(arguments[1])
          : describe(arguments[0]) + ", or a list";
    }
    Class<?> plain = (Class<?>) type;
    Written written = plain.getAnnotation(Written.class);
    if (written != null) {
      return written.as();
    } else if (plain.isEnum()) {
      return Kind.choices(plain).stream().map(Page::code).collect(Collectors.joining(", "));
    }
    Kind kind = Kind.of(plain);
    return kind == Kind.DECLARED ? "mapping" : Parameter.word(kind).replace('_', ' ');
  }

  static String title(Enum<?> group) {
    String words = Parameter.word(group).replace('_', ' ');
    return Text.upper(words.substring(0, 1)) + words.substring(1);
  }

  static String code(String text) {
    return text.contains("`") ? "`` " + text + " ``" : "`" + text + "`";
  }

  /** Help is plain text, in which Markdown must find nothing to act on. */
  static String prose(String text) {
    return text.replaceAll("[\\\\*<\\[`$]", "\\\\$0");
  }

  private static String row(List<String> cells) {
    return cells.stream()
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |"));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
