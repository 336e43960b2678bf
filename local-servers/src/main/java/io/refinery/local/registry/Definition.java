package io.refinery.local.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.avro.Schema;

/**
 * A schema as clients send and fetch it.
 *
 * @param json its text and references, and any metadata and rules, which are kept but not applied
 * @param guid the same for every spelling of the same schema
 */
record Definition(ObjectNode json, Schema parsed, UUID guid) {
  record Reference(String subject, int version) {}

  /** Checks a request's schema. The function finds those that it refers to. */
  static Definition of(JsonNode request, Function<Reference, Definition> referenced) {
    if (!request.path("schemaType").asText("AVRO").equals("AVRO")) {
      throw invalid("this registry holds only Avro schemas");
    }
    List<Reference> references = references(request);
    String text = request.path("schema").asText("");
    Schema parsed;
    try {
      Schema.Parser parser = new Schema.Parser().setValidateDefaults(false);
      Set<Reference> seen = new HashSet<>();
      references.forEach(reference -> define(reference, referenced, parser, seen));
      parsed = parser.parse(text);
    } catch (RuntimeException | StackOverflowError e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("schema", parsed.toString());
    for (String part : List.of("references", "metadata", "ruleSet")) {
      if (!request.path(part).isEmpty()) {
        json.set(part, request.get(part));
      }
    }
    UUID guid = UUID.nameUUIDFromBytes(json.toString().getBytes(UTF_8));
    // Printing a parsed schema would spell out the types that it only refers to.
    return new Definition(references.isEmpty() ? json : json.put("schema", text), parsed, guid);
  }

  List<Reference> references() {
    return references(json);
  }

  private static List<Reference> references(JsonNode json) {
    return json.path("references")
        .valueStream()
        .map(each -> new Reference(each.path("subject").asText(), each.path("version").asInt()))
        .toList();
  }

  private static void define(
      Reference reference,
      Function<Reference, Definition> referenced,
      Schema.Parser parser,
      Set<Reference> seen) {
    if (seen.add(reference)) {
      Definition definition = referenced.apply(reference);
      definition.references().forEach(inner -> define(inner, referenced, parser, seen));
      parser.parse(definition.json.get("schema").asText());
    }
  }

  private static RegistryError invalid(String why) {
    return new RegistryError(RegistryError.INVALID_SCHEMA, "Invalid schema: " + why);
  }
}
