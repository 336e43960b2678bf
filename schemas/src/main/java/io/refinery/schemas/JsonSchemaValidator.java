package io.refinery.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.AbsoluteIri;
import com.networknt.schema.JsonNodePath;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.PathType;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion.VersionFlag;
import com.networknt.schema.ValidationMessage;
import com.networknt.schema.resource.InputStreamSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds JSON to a schema, and fetches nothing for that. Threads may share one. */
public final class JsonSchemaValidator {
  /**
   * How a value breaks a schema.
   *
   * @param field the member of the outermost object in which it does, if in one
   */
  public record Violation(@Nullable String field, String reason) {}

  private static final SchemaValidatorsConfig CONFIG =
      SchemaValidatorsConfig.builder()
          .pathType(PathType.JSON_PATH)
          .locale(Locale.ENGLISH)
          .regularExpressionFactory(SchemaPatterns::compile)
          // Following every path through the $refs beforehand can take exponential time.
          .preloadJsonSchema(false)
          .build();

  private final JsonSchemaNode root;
  private final JsonSchema schema;

  /** Compiles a schema, or throws an {@link InvalidSchemaException}. */
  public JsonSchemaValidator(SchemaText text) {
    root = JsonSchemaNode.of(text);
    JsonSchemaFactory factory =
        JsonSchemaFactory.getInstance(
            draft(root.json()),
            builder -> builder.schemaLoaders(loaders -> loaders.add(this::load)));
    try {
      requireSound(root.json());
      schema =
          factory.getSchema(
              SchemaLocation.of("registry://schema/"), withKnownDraft(root.json()), CONFIG);
    } catch (RuntimeException | StackOverflowError e) {
      throw new InvalidSchemaException(String.valueOf(e.getMessage()));
    }
  }

  public JsonSchemaNode root() {
    return root;
  }

  /** The first way in which these bytes of JSON break the schema, if they do. */
  public @Nullable Violation check(byte[] json, int from, int to) {
    return check(schema, json, from, to);
  }

  /** The first of the root's alternatives that these bytes meet, if any. */
  public @Nullable JsonSchemaNode alternativeOf(byte[] json) {
    List<JsonSchemaNode> alternatives = root.alternatives();
    for (int i = 0; i < alternatives.size(); i++) {
      JsonSchema alternative =
          schema.getSubSchema(
              new JsonNodePath(PathType.JSON_POINTER)
                  .append(root.json().has("oneOf") ? "oneOf" : "anyOf")
                  .append(i));
      if (check(alternative, json, 0, json.length) == null) {
        return alternatives.get(i);
      }
    }
    return null;
  }

  private static @Nullable Violation check(JsonSchema schema, byte[] json, int from, int to) {
    try {
      return schema.validate(JsonSchemaNode.JSON.readTree(json, from, to - from)).stream()
          .findFirst()
          .map(JsonSchemaValidator::violation)
          .orElse(null);
    } catch (IOException | RuntimeException e) {
      return new Violation(null, "it cannot be checked: " + e.getMessage());
    } catch (StackOverflowError e) {
      return new Violation(null, "it cannot be checked, as the schema leads back to itself");
    }
  }

  private static Violation violation(ValidationMessage message) {
    boolean isOutermost = message.getInstanceLocation().getNameCount() == 0;
    return new Violation(
        isOutermost ? message.getProperty() : message.getInstanceLocation().getName(0),
        isOutermost ? message.getError() : message.getMessage().replaceFirst("^\\$\\.?", ""));
  }

  /** It never gives null, upon which the library would turn to files and the network. */
  private InputStreamSource load(AbsoluteIri address) {
    SchemaText found = JsonSchemaNode.referenced(root.document(), address.toString());
    if (found == null) {
      throw new InvalidSchemaException(
          address + " is not among the schema's references, and nothing is fetched");
    }
    byte[] bytes = withKnownDraft(JsonSchemaNode.of(found).json()).toString().getBytes(UTF_8);
    return () -> new ByteArrayInputStream(bytes);
  }

  /** Finds now what would otherwise fail each record: a $ref to nowhere, or no such type. */
  private void requireSound(JsonNode node) {
    var unused = root.at(node).resolved();
    JsonNode type = node.path("type");
    if (type.isTextual()
        && !type.asText().matches("null|boolean|integer|number|string|array|object")) {
      throw new InvalidSchemaException("JSON has no type " + type);
    }
    for (String keyword :
        List.of(
            "properties",
            "patternProperties",
            "definitions",
            "$defs",
            "allOf",
            "anyOf",
            "oneOf",
            "prefixItems")) {
      node.path(keyword).forEach(this::requireSound);
    }
    for (String keyword :
        List.of("items", "additionalProperties", "not", "if", "then", "else", "contains")) {
      if (node.path(keyword).isObject()) {
        requireSound(node.get(keyword));
      }
    }
  }

  /** The library would fetch a {@code $schema} that it does not know. */
  private static JsonNode withKnownDraft(JsonNode schema) {
    return schema instanceof ObjectNode object && object.has("$schema")
        ? object.deepCopy().put("$schema", draft(object).getId())
        : schema;
  }

  /** Without a known one it is draft 7, as in Confluent's clients. */
  private static VersionFlag draft(JsonNode schema) {
    String given = schema.path("$schema").asText();
    return Stream.of(VersionFlag.values())
        .filter(each -> given.contains(each.getId().replaceAll(".*\\.org/|/schema.*", "")))
        .findFirst()
        .orElse(VersionFlag.V7);
  }
}
