package io.refinery.connectors.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refinery.contracts.Limits;
import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.schemas.InvalidSchemaException;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A client for Confluent's REST API. Threads may share it. Any call may throw {@link
 * UnavailableException} or {@link RegistryRefusal}.
 */
public final class SchemaRegistry {
  private static final String USUAL_URL = "http://localhost:8081";
  private static final int MOST_SCHEMAS_REMEMBERED = 1_000;
  private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");

  private final RegistryConnection connection;
  private final boolean isNamed;
  private final Map<Asked, WireSchema> schemas = new ConcurrentHashMap<>();

  /** Each context of a registry counts its own ids, and the subject says which is meant. */
  private record Asked(SchemaId id, @Nullable String subject) {}

  /** The newest version of a subject. */
  public record Latest(int version, RegisteredSchema registered) {
    public WireSchema schema() {
      return registered.schema();
    }
  }

  /**
   * Takes the registry's address, with any credentials; see {@link RegistryConnection}. Without one
   * it looks at the usual address.
   */
  public SchemaRegistry(@Nullable String url) {
    isNamed = url != null;
    connection = new RegistryConnection(Objects.requireNonNullElse(url, USUAL_URL));
  }

  /** False for an installation that names no registry, and has found none at the usual address. */
  public boolean isKnownToExist() {
    return isNamed || connection.hasAnswered();
  }

  /** Returns if the registry answers, and takes the credentials. */
  public void requireLogin() {
    // The prefix keeps the answer of a large registry short.
    connection.require(connection.call("subjects?subjectPrefix=" + Topics.PREFIX, null));
  }

  /** Whether the subject's newest version is a JSON Schema. */
  public boolean hasJsonSchema(String subject) {
    Latest latest = latest(subject);
    return latest != null && latest.schema().type() == SchemaType.JSON;
  }

  public @Nullable Latest latest(String subject) {
    RegistryConnection.Reply reply = connection.call(versions(subject) + "/latest", null);
    if (reply.isAbsence()) {
      return null;
    }
    JsonNode found = connection.require(reply);
    return new Latest(
        found.path("version").asInt(), new RegisteredSchema(id(found), parse(found, subject)));
  }

  public @Nullable RegisteredSchema oldest(String subject) {
    RegistryConnection.Reply reply = connection.call(versions(subject), null);
    if (reply.isAbsence()) {
      return null;
    }
    String path = versions(subject) + "/" + connection.require(reply).path(0).asInt();
    JsonNode found = connection.require(connection.call(path, null));
    return new RegisteredSchema(id(found), parse(found, subject));
  }

  /** Adds the schema to the subject, unless it is there already. */
  public RegisteredSchema register(String subject, WireSchema schema) {
    JsonNode added = connection.require(connection.call(versions(subject), request(schema)));
    return new RegisteredSchema(id(added), schema);
  }

  public RegisteredSchema register(String subject, Schema avro) {
    return register(subject, new AvroWireSchema(avro));
  }

  /** The schema under its known id, or under a new one if the registry has since lost it. */
  RegisteredSchema confirm(String subject, RegisteredSchema known) {
    try {
      if (schema(SchemaId.numbered(known.id()), subject).equals(known.schema())) {
        return known;
      }
    } catch (RegistryRefusal lost) {
      // Registering it again is the cure.
    }
    return register(subject, known.schema());
  }

  /** Refuses a schema that may not follow the newest version of a subject, and changes nothing. */
  void requireCompatible(String subject, WireSchema schema) {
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
  WireSchema schema(SchemaId id, @Nullable String subject) {
    Asked asked = new Asked(id, id.guid() == null ? subject : null);
    WireSchema schema = schemas.get(asked);
    if (schema == null) {
      JsonNode found = fetch(asked);
      schema =
          parse(
              found,
              found.path("references").isEmpty() || asked.subject == null ? "" : qualified(asked));
      if (schemas.size() >= MOST_SCHEMAS_REMEMBERED) {
        schemas.clear();
      }
      schemas.put(asked, schema);
    }
    return schema;
  }

  private JsonNode fetch(Asked asked) {
    SchemaId id = asked.id;
    RegistryRefusal unknown = new RegistryRefusal("the schema registry has no schema " + id);
    if (id.guid() == null && id.number() < 0) {
      throw unknown;
    }
    String query = asked.subject == null ? "" : "?subject=" + encoded(asked.subject);
    RegistryConnection.Reply reply =
        connection.call((id.guid() == null ? "schemas/ids/" : "schemas/guids/") + id + query, null);
    if (reply.isAbsence() && asked.subject != null) {
      // Its producer may name subjects after records.
      return fetch(new Asked(id, null));
    } else if (reply.isAbsence()) {
      throw unknown;
    } else if (id.guid() != null && reply.status() == 404) {
      // A registry that is there but knows nothing of GUIDs must not hold up the flow for good.
      connection.require(connection.call("config", null));
      throw unknown;
    }
    return connection.require(reply);
  }

  /** The subject with the context in which the id was found, where the registry tells. */
  private String qualified(Asked asked) {
    String subject = Objects.requireNonNull(asked.subject);
    RegistryConnection.Reply reply =
        connection.call("schemas/ids/" + asked.id + "/versions?subject=" + encoded(subject), null);
    return reply.isSuccess() ? reply.body().path(0).path("subject").asText(subject) : subject;
  }

  private WireSchema parse(JsonNode definition, String subject) {
    try {
      return WireSchema.parse(new References().text(definition, subject));
    } catch (InvalidSchemaException invalid) {
      throw new RegistryRefusal("the schema is not valid: " + invalid.reason());
    }
  }

  /** Fetches all that one schema refers to. */
  private final class References {
    private final Map<String, Optional<SchemaText>> fetched = new HashMap<>();
    private long length;

    /** A reference that names no context is in that of the schema which has it. */
    SchemaText text(JsonNode definition, String subject) {
      if (!definition.path("schema").isTextual()) {
        throw connection.nonsense("a schema");
      }
      String text = definition.get("schema").asText();
      length += text.length();
      if (length > Limits.SCHEMA_LENGTH || fetched.size() > Limits.SCHEMA_REFERENCES) {
        throw new RegistryRefusal(
            "the schema is past the limit of %d characters and %d references"
                .formatted(Limits.SCHEMA_LENGTH, Limits.SCHEMA_REFERENCES));
      }
      Matcher context =
          CONTEXT.matcher(
              definition.path("subject").asText("").startsWith(":")
                  ? definition.get("subject").asText()
                  : subject);
      String prefix = context.lookingAt() ? context.group() : "";
      List<SchemaText.Reference> references = new ArrayList<>();
      for (JsonNode reference : definition.path("references")) {
        String given = reference.path("subject").asText();
        String full = given.startsWith(":.") ? given : prefix + given;
        int version = reference.path("version").asInt();
        references.add(
            new SchemaText.Reference(
                reference.path("name").asText(), full, version, referenced(full, version)));
      }
      return new SchemaText(
          SchemaType.named(definition.path("schemaType").asText("AVRO")), text, references);
    }

    private SchemaText referenced(String subject, int version) {
      String path = versions(subject) + "/" + version + "?deleted=true";
      if (fetched.putIfAbsent(path, Optional.empty()) == null) {
        fetched.put(
            path, Optional.of(text(connection.require(connection.call(path, null)), subject)));
      }
      return fetched
          .getOrDefault(path, Optional.empty())
          .orElseThrow(() -> new InvalidSchemaException("it refers to itself through " + subject));
    }
  }

  private int id(JsonNode reply) {
    if (!reply.path("id").isInt()) {
      throw connection.nonsense("a schema's id");
    }
    return reply.get("id").asInt();
  }

  private static JsonNode request(WireSchema schema) {
    SchemaText text = schema.text();
    if (text.text().length() > Limits.SCHEMA_LENGTH) {
      throw new RegistryRefusal(
          "the schema is past the limit of " + Limits.SCHEMA_LENGTH + " characters");
    }
    ObjectNode request = JsonNodeFactory.instance.objectNode().put("schema", text.text());
    if (text.type() != SchemaType.AVRO) {
      request.put("schemaType", text.type().name());
    }
    for (SchemaText.Reference reference : text.references()) {
      request
          .withArray("references")
          .addObject()
          .put("name", reference.name())
          .put("subject", reference.subject())
          .put("version", reference.version());
    }
    return request;
  }

  private static String versions(String subject) {
    return "subjects/" + encoded(subject) + "/versions";
  }

  private static String encoded(String subject) {
    return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
  }
}
