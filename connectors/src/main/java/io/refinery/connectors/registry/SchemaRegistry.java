package io.refinery.connectors.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.refinery.connectors.avro.AvroReader;
import io.refinery.connectors.avro.AvroTypes;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A client for Confluent's REST API. Threads may share it. Any call may throw {@link RegistryAway}
 * or {@link RegistryRefusal}.
 */
public final class SchemaRegistry {
  private static final int MOST_SCHEMAS_REMEMBERED = 1_000;

  private final RegistryConnection connection;
  private final Map<SchemaId, AvroReader> readers = new ConcurrentHashMap<>();

  /** The newest version of a subject. */
  public record Latest(int version, RegisteredSchema registered) {
    public Schema schema() {
      return registered.schema();
    }
  }

  /** Takes the registry's address, with {@code user:password@} where it wants them. */
  public SchemaRegistry(String url) {
    connection = new RegistryConnection(url);
  }

  public @Nullable Latest latest(String subject) {
    RegistryConnection.Reply reply = connection.call(versions(subject) + "/latest", null);
    if (reply.isAbsence()) {
      return null;
    }
    JsonNode found = connection.require(reply);
    return new Latest(found.path("version").asInt(), new RegisteredSchema(id(found), parse(found)));
  }

  @Nullable RegisteredSchema oldest(String subject) {
    RegistryConnection.Reply reply = connection.call(versions(subject), null);
    if (reply.isAbsence()) {
      return null;
    }
    String path = versions(subject) + "/" + connection.require(reply).path(0).asInt();
    JsonNode found = connection.require(connection.call(path, null));
    return new RegisteredSchema(id(found), parse(found));
  }

  /** Adds the schema to the subject, unless it is there already. */
  public RegisteredSchema register(String subject, Schema schema) {
    JsonNode added = connection.require(connection.call(versions(subject), request(schema)));
    return new RegisteredSchema(id(added), schema);
  }

  /** The schema under its known id, or under a new one if the registry has since lost it. */
  RegisteredSchema confirm(String subject, RegisteredSchema known) {
    try {
      if (reader(SchemaId.numbered(known.id())).schema().equals(known.schema())) {
        return known;
      }
    } catch (RegistryRefusal lost) {
      // Registering it again is the cure.
    }
    return register(subject, known.schema());
  }

  /** Refuses a schema that may not follow the newest version of a subject, and changes nothing. */
  void requireCompatible(String subject, Schema schema) {
    String path = "compatibility/" + versions(subject) + "/latest?verbose=true";
    JsonNode verdict = connection.require(connection.call(path, request(schema)));
    if (!verdict.path("is_compatible").asBoolean()) {
      throw new RegistryRefusal(
          verdict
              .path("messages")
              .valueStream()
              .map(JsonNode::asText)
              .reduce((first, next) -> first + "; " + next)
              .orElse("it breaks the subject's compatibility level"));
    }
  }

  /** An id that the registry lacks is asked for again each time: it may be given out any moment. */
  AvroReader reader(SchemaId id) {
    AvroReader reader = readers.get(id);
    if (reader == null) {
      reader = new AvroReader(parse(fetch(id)));
      if (readers.size() >= MOST_SCHEMAS_REMEMBERED) {
        readers.clear();
      }
      readers.put(id, reader);
    }
    return reader;
  }

  private JsonNode fetch(SchemaId id) {
    RegistryRefusal unknown = new RegistryRefusal("the schema registry has no schema " + id);
    if (id.guid() == null && id.number() < 0) {
      throw unknown;
    }
    RegistryConnection.Reply reply =
        connection.call((id.guid() == null ? "schemas/ids/" : "schemas/guids/") + id, null);
    if (reply.isAbsence()) {
      throw unknown;
    } else if (id.guid() != null && reply.status() == 404) {
      // A registry that is there but knows nothing of GUIDs must not hold up the flow for good.
      connection.require(connection.call("config", null));
      throw unknown;
    }
    return connection.require(reply);
  }

  private Schema parse(JsonNode definition) {
    String type = definition.path("schemaType").asText("AVRO");
    if (!type.equals("AVRO")) {
      throw new RegistryRefusal("the schema is of type " + type + ", not Avro");
    }
    List<String> texts = new ArrayList<>();
    gather(definition, new HashSet<>(), texts);
    try {
      Schema.Parser parser = AvroTypes.parser();
      return texts.stream().map(parser::parse).toList().get(texts.size() - 1);
    } catch (RuntimeException invalid) {
      throw new RegistryRefusal("the schema is not valid Avro: " + invalid.getMessage());
    }
  }

  /** Lists the definition's text after those of all that it refers to. */
  private void gather(JsonNode definition, Set<String> seen, List<String> texts) {
    if (!definition.path("schema").isTextual()) {
      throw connection.nonsense("a schema");
    }
    for (JsonNode reference : definition.path("references")) {
      String path =
          "%s/%d?deleted=true"
              .formatted(
                  versions(reference.path("subject").asText()), reference.path("version").asInt());
      if (seen.add(path)) {
        gather(connection.require(connection.call(path, null)), seen, texts);
      }
    }
    texts.add(definition.get("schema").asText());
  }

  private int id(JsonNode reply) {
    if (!reply.path("id").isInt()) {
      throw connection.nonsense("a schema's id");
    }
    return reply.get("id").asInt();
  }

  private static JsonNode request(Schema schema) {
    return JsonNodeFactory.instance.objectNode().put("schema", schema.toString());
  }

  private static String versions(String subject) {
    return "subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions";
  }
}
