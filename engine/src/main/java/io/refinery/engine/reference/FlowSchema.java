package io.refinery.engine.reference;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.StepSettings;
import io.refinery.engine.value.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The JSON Schema of a flow, for editors, made from the same declarations that read one. */
public final class FlowSchema {
  // Text may be written without quotes even where YAML would see a number in it.
  private static final Map<String, Object> TEXT =
      Map.of("type", List.of("string", "number", "boolean"));

  private FlowSchema() {}

  public static Map<String, Object> build() {
    Map<String, Object> properties = properties(Parameter.allOf(Flow.class));
    Parameter steps =
        Parameter.allOf(Flow.class).stream()
            .filter(key -> key.name().equals("steps"))
            .findFirst()
            .orElseThrow();
    properties.put(steps.name(), described(steps, oneOrMany(object("$ref", "#/definitions/step"))));
    Map<String, Object> schema =
        object("$schema", "http://json-schema.org/draft-07/schema#", "title", "Refinery flow");
    schema.putAll(mapping(Parameter.allOf(Flow.class), properties));
    schema.put("definitions", object("step", step()));
    return schema;
  }

  /**
   * An if for each op, rather than one anyOf, lets an editor report the fault in the right step.
   */
  private static Map<String, Object> step() {
    List<Parameter> shared = Parameter.allOf(StepSettings.class);
    Map<String, Object> properties = properties(shared);
    properties.put(
        "op", object("description", "What the step does.", "enum", List.copyOf(Catalogue.ops())));
    List<Object> cases = new ArrayList<>();
    for (Catalogue.Entry entry : Catalogue.entries()) {
      Map<String, Object> own = properties(entry.parameters());
      shared.forEach(key -> own.put(key.name(), true));
      own.put("op", object("description", entry.step().help()));
      cases.add(
          object(
              "if",
                  object(
                      "properties",
                      object("op", object("const", entry.step().op())),
                      "required",
                      List.of("op")),
              "then", mapping(entry.parameters(), own)));
    }
    return object(
        "type", "object", "required", List.of("op"), "properties", properties, "allOf", cases);
  }

  private static Map<String, Object> mapping(List<Parameter> keys, Map<String, Object> properties) {
    Map<String, Object> schema =
        object("type", "object", "properties", properties, "additionalProperties", false);
    List<String> required = new ArrayList<>();
    List<Object> eitherSpelling = new ArrayList<>();
    for (Parameter key : keys) {
      if (key.required() && key.alias() != null) {
        eitherSpelling.add(
            object(
                "oneOf",
                List.of(
                    object("required", List.of(key.name())),
                    object("required", List.of(key.alias())))));
      } else if (key.required()) {
        required.add(key.name());
      }
    }
    if (!required.isEmpty()) {
      schema.put("required", required);
    }
    if (!eitherSpelling.isEmpty()) {
      schema.put("allOf", eitherSpelling);
    }
    return schema;
  }

  private static Map<String, Object> properties(List<Parameter> keys) {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (Parameter key : keys) {
      Map<String, Object> schema = described(key, of(key.type()));
      if (key.alias() != null) {
        properties.put(key.alias(), schema);
      }
      properties.put(key.name(), schema);
    }
    return properties;
  }

  private static Map<String, Object> described(Parameter key, Map<?, ?> type) {
    Map<String, Object> schema = object("description", key.help());
    type.forEach((name, value) -> schema.put((String) name, value));
    Object otherwise = key.otherwise() == null ? null : Documents.parse(key.otherwise()).value();
    if (otherwise != null) {
      schema.put("default", otherwise);
    }
    return schema;
  }

  private static Map<?, ?> of(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class
          ? object("type", "object", "additionalProperties", of(arguments[1]))
          : oneOrMany(of(arguments[0]));
    }
    Class<?> plain = (Class<?>) type;
    Written written = plain.getAnnotation(Written.class);
    if (written != null) {
      return (Map<?, ?>) Objects.requireNonNull(Json.parse(written.schema()));
    } else if (plain.isEnum()) {
      return object("enum", Kind.choices(plain));
    }
    return switch (Kind.of(plain)) {
      case ANYTHING -> object();
      case MAPPING -> object("type", "object");
      case DECLARED -> mapping(Parameter.allOf(plain), properties(Parameter.allOf(plain)));
      case BOOLEAN -> object("type", "boolean");
      case WHOLE_NUMBER -> object("type", "integer");
      case NUMBER -> object("type", "number");
      case DURATION, TIME_ZONE -> object("type", "string");
      case TEXT -> TEXT;
    };
  }

  private static Map<String, Object> oneOrMany(Map<?, ?> item) {
    return object("anyOf", List.of(object("type", "array", "items", item), item));
  }

  /** Names and values in turn. Unlike {@link Map#of} it keeps their order. */
  private static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }
}
