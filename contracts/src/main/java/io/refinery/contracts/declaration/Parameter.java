package io.refinery.contracts.declaration;

import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One key of a declared record, as the parser, the JSON Schema and the reference all see it.
 *
 * @param otherwise the default, written as YAML
 */
public record Parameter(
    String name,
    @Nullable String alias,
    Type type,
    String help,
    @Nullable String otherwise,
    boolean required) {

  /** The keys of a declared record, those of its inlined records included. */
  public static List<Parameter> allOf(Class<?> declared) {
    List<Parameter> parameters = new ArrayList<>();
    for (RecordComponent component : declared.getRecordComponents()) {
      if (component.isAnnotationPresent(Inline.class)) {
        parameters.addAll(allOf(component.getType()));
      } else if (component.isAnnotationPresent(Param.class)) {
        parameters.add(of(component));
      }
    }
    return parameters;
  }

  /** How forms show the keys of a declared record, for those that say so. */
  public static Map<String, Shown> shownOf(Class<?> declared) {
    Map<String, Shown> shown = new HashMap<>();
    for (RecordComponent component : declared.getRecordComponents()) {
      if (component.isAnnotationPresent(Inline.class)) {
        shown.putAll(shownOf(component.getType()));
      } else if (component.isAnnotationPresent(Shown.class)) {
        shown.put(of(component).name(), component.getAnnotation(Shown.class));
      }
    }
    return shown;
  }

  static Parameter of(RecordComponent component) {
    Param param = component.getAnnotation(Param.class);
    boolean optional = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    return new Parameter(
        param.name().isEmpty() ? snakeCase(component.getName()) : param.name(),
        param.alias().isEmpty() ? null : param.alias(),
        component.getGenericType(),
        param.value(),
        param.otherwise().isEmpty() ? null : param.otherwise(),
        !optional && param.otherwise().isEmpty());
  }

  /** How a constant of an enum is written in a document. */
  public static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }

  private static String snakeCase(String camelCase) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < camelCase.length(); i++) {
      char c = camelCase.charAt(i);
      name.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
    }
    return name.toString();
  }
}
