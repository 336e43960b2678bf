package io.refinery.schemas;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON Schema, or one inside it, whose {@code $ref} leads only into the text and its references.
 *
 * @param document the text that it stands in
 * @param root that text, parsed
 */
public record JsonSchemaNode(JsonNode json, JsonNode root, SchemaText document) {
  static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final int MOST_REFS_IN_A_ROW = 20;

  /** The whole of a text, or an {@link InvalidSchemaException}. */
  public static JsonSchemaNode of(SchemaText document) {
    try {
      JsonNode root = JSON.readTree(document.text());
      if (!root.isObject() && !root.isBoolean()) {
        throw new InvalidSchemaException("a JSON Schema is an object");
      }
      return new JsonSchemaNode(root, root, document);
    } catch (JsonProcessingException e) {
      throw new InvalidSchemaException("it is not JSON: " + e.getOriginalMessage());
    }
  }

  /** The reference that an address stands for, by its name or by its {@code $id}. */
  static @Nullable SchemaText referenced(SchemaText from, String address) {
    List<SchemaText.Reference> all = from.allReferences();
    Stream<Predicate<SchemaText.Reference>> tests =
        Stream.of(
            each -> each.name().equals(address),
            each -> of(each.schema()).json.path("$id").asText().replace("#", "").equals(address),
            each ->
                tail(address).endsWith(tail(each.name()))
                    || tail(each.name()).endsWith(tail(address)));
    return tests
        .flatMap(test -> all.stream().filter(test))
        .map(SchemaText.Reference::schema)
        .findFirst()
        .orElse(null);
  }

  private static String tail(String address) {
    return "/" + address.replaceFirst("^(\\.{0,2}/)+", "");
  }

  /** Another schema of the same text. */
  public JsonSchemaNode at(JsonNode inner) {
    return new JsonSchemaNode(inner, root, document);
  }

  /** What its {@code $ref} leads to, or else itself. */
  public JsonSchemaNode resolved() {
    JsonSchemaNode node = this;
    for (int refs = 0; node.json.path("$ref").isTextual(); refs++) {
      if (refs == MOST_REFS_IN_A_ROW) {
        throw new InvalidSchemaException("its $ref " + json.get("$ref") + " leads back to itself");
      }
      node = node.follow(node.json.get("$ref").asText());
    }
    return node;
  }

  /** The schemas of its {@code oneOf} or {@code anyOf}. */
  public List<JsonSchemaNode> alternatives() {
    return json.path(json.has("oneOf") ? "oneOf" : "anyOf").valueStream().map(this::at).toList();
  }

  private JsonSchemaNode follow(String ref) {
    String[] parts = (ref + "#").split("#", 3);
    JsonSchemaNode base = at(root);
    if (!parts[0].isEmpty()) {
      SchemaText other = referenced(document, parts[0]);
      base =
          other == null
              ? declaring("$id", id -> tail(id.replace("#", "")).endsWith(tail(parts[0])))
              : of(other);
    }
    JsonSchemaNode found = base;
    if (base != null && parts[1].startsWith("/")) {
      found =
          base.at(
              base.json.at(
                  URLDecoder.decode(parts[1].replace("+", "%2B"), StandardCharsets.UTF_8)));
    } else if (base != null && !parts[1].isEmpty()) {
      found = base.declaring("$anchor", parts[1]::equals);
      found = found == null ? base.declaring("$id", ("#" + parts[1])::equals) : found;
    }
    if (found == null || found.json.isMissingNode()) {
      throw new InvalidSchemaException(
          "its $ref " + ref + " is neither in it nor among its references, and nothing is fetched");
    }
    return found;
  }

  private @Nullable JsonSchemaNode declaring(String keyword, Predicate<String> test) {
    return Stream.concat(
            Stream.of(root),
            root.valueStream().flatMap(inner -> inner.findParents(keyword).stream()))
        .filter(node -> node.path(keyword).isTextual() && test.test(node.get(keyword).asText()))
        .map(this::at)
        .findFirst()
        .orElse(null);
  }
}
