package io.refinery.local.registry;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.schemas.JsonSchemaNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Why JSON that meets one schema may break another. A writer is taken to send only the properties
 * that it declares, so an optional one may be added to any object.
 */
final class JsonCompatibility {
  private static final List<String> LOWER_BOUNDS =
      List.of("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties");
  private static final List<String> UPPER_BOUNDS =
      List.of("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties");

  /** A reader may drop these, but neither add nor change them. */
  private static final List<String> FIXED =
      List.of(
          "pattern",
          "multipleOf",
          "uniqueItems",
          "not",
          "if",
          "then",
          "else",
          "contains",
          "dependencies",
          "dependentRequired",
          "dependentSchemas",
          "patternProperties",
          "propertyNames",
          "prefixItems");

  /**
   * A pair is listed before it is compared, so that a schema which holds itself comes to an end.
   */
  private final Map<List<JsonNode>, List<String>> compared = new HashMap<>();

  private JsonCompatibility() {}

  static List<String> faults(JsonSchemaNode reader, JsonSchemaNode writer) {
    return new JsonCompatibility().compare(reader, writer, "#");
  }

  private List<String> compare(JsonSchemaNode givenReader, JsonSchemaNode givenWriter, String at) {
    JsonSchemaNode reader = givenReader.resolved();
    JsonSchemaNode writer = givenWriter.resolved();
    List<JsonNode> pair = List.of(reader.json(), writer.json());
    List<String> known = compared.putIfAbsent(pair, List.of());
    if (known != null) {
      return known;
    }
    List<String> faults = faultsOf(reader, writer, at).stream().distinct().toList();
    compared.put(pair, faults);
    return faults;
  }

  private List<String> faultsOf(JsonSchemaNode reader, JsonSchemaNode writer, String at) {
    if (isFalse(writer.json())) {
      return List.of();
    } else if (isFalse(reader.json())) {
      return List.of(at + " is no longer allowed");
    }
    List<String> faults = new ArrayList<>();
    List<JsonSchemaNode> written = writer.alternatives();
    if (!written.isEmpty() && !writer.json().has("properties")) {
      written.forEach(each -> faults.addAll(compare(reader, each, at)));
      return faults;
    }
    List<JsonSchemaNode> read = reader.alternatives();
    if (!read.isEmpty()
        && !(written.isEmpty() ? List.of(writer) : written)
            .stream().allMatch(each -> anyTakes(read, each, at))) {
      faults.add(at + " meets none of the alternatives");
    }
    List<JsonSchemaNode> parts =
        Stream.concat(Stream.of(writer), writer.json().path("allOf").valueStream().map(writer::at))
            .toList();
    for (JsonNode part : reader.json().path("allOf")) {
      if (parts.stream().noneMatch(each -> anyTakes(List.of(reader.at(part)), each, at))) {
        faults.add(at + " has another condition in allOf");
      }
    }
    compareValues(reader.json(), writer.json(), at, faults);
    compareMembers(reader, writer, at, faults);
    return faults;
  }

  private boolean anyTakes(List<JsonSchemaNode> readers, JsonSchemaNode writer, String at) {
    return readers.stream().anyMatch(reader -> compare(reader, writer, at).isEmpty());
  }

  private static void compareValues(
      JsonNode reader, JsonNode writer, String at, List<String> faults) {
    Set<String> types =
        listed(reader.path("type")).map(JsonNode::asText).collect(Collectors.toSet());
    boolean takesTypes =
        writer.has("type")
            && listed(writer.get("type"))
                .map(JsonNode::asText)
                .allMatch(
                    type ->
                        types.contains(type)
                            || (type.equals("integer") && types.contains("number")));
    if (!types.isEmpty() && !takesTypes) {
      faults.add("the type of " + at + " is narrowed to " + reader.get("type"));
    }
    Set<JsonNode> values = allowedValues(reader);
    if (!values.isEmpty()
        && (allowedValues(writer).isEmpty() || !values.containsAll(allowedValues(writer)))) {
      faults.add(at + " allows fewer values");
    }
    for (String keyword : reader.propertyStream().map(Map.Entry::getKey).toList()) {
      JsonNode now = reader.get(keyword);
      JsonNode before = writer.path(keyword);
      int order = now.decimalValue().compareTo(before.decimalValue());
      boolean isTighter =
          (LOWER_BOUNDS.contains(keyword) && (before.isMissingNode() || order > 0))
              || (UPPER_BOUNDS.contains(keyword) && (before.isMissingNode() || order < 0));
      if (isTighter || (FIXED.contains(keyword) && !now.equals(before) && !isFalse(now))) {
        faults.add("the " + keyword + " of " + at + " is new or stricter");
      }
    }
  }

  private void compareMembers(
      JsonSchemaNode reader, JsonSchemaNode writer, String at, List<String> faults) {
    Set<JsonNode> given = listed(writer.json().path("required")).collect(Collectors.toSet());
    JsonNode properties = reader.json().path("properties");
    listed(reader.json().path("required"))
        .filter(name -> !given.contains(name) && !properties.path(name.asText()).has("default"))
        .forEach(name -> faults.add(at + "/" + name.asText() + " is now required"));
    for (Map.Entry<String, JsonNode> property : writer.json().path("properties").properties()) {
      JsonNode read =
          properties.has(property.getKey())
              ? properties.get(property.getKey())
              : reader.json().path("additionalProperties");
      faults.addAll(
          compare(reader.at(read), writer.at(property.getValue()), at + "/" + property.getKey()));
    }
    for (String keyword : List.of("additionalProperties", "items")) {
      if (reader.json().has(keyword)) {
        faults.addAll(
            compare(
                reader.at(reader.json().get(keyword)),
                writer.at(writer.json().path(keyword)),
                at + "/" + keyword));
      }
    }
  }

  private static Set<JsonNode> allowedValues(JsonNode schema) {
    return schema.has("const")
        ? Set.of(schema.get("const"))
        : listed(schema.path("enum")).collect(Collectors.toSet());
  }

  private static Stream<JsonNode> listed(JsonNode value) {
    return value.isTextual() ? Stream.of(value) : value.valueStream();
  }

  private static boolean isFalse(JsonNode schema) {
    return schema.isBoolean() && !schema.asBoolean();
  }
}
