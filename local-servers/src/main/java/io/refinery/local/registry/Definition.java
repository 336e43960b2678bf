package io.refinery.local.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Descriptors.FileDescriptor;
import io.refinery.schemas.JsonSchemaNode;
import io.refinery.schemas.JsonSchemaValidator;
import io.refinery.schemas.ProtoFiles;
import io.refinery.schemas.ProtoPrinter;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.jspecify.annotations.Nullable;

/**
 * A schema as clients send and fetch it.
 *
 * @param json its text and references, and any metadata and rules, which are kept but not applied
 * @param parsed an Avro schema, a Protobuf file or a JSON Schema
 * @param guid the same for every spelling of the same schema
 */
record Definition(ObjectNode json, SchemaText text, Object parsed, UUID guid) {
  record Reference(String subject, int version) {}

  /** Checks a request's schema. The function finds those that it refers to. */
  static Definition of(JsonNode request, Function<Reference, Definition> referenced) {
    try {
      List<SchemaText.Reference> references = new ArrayList<>();
      for (JsonNode each : request.path("references")) {
        Reference to = reference(each);
        references.add(
            new SchemaText.Reference(
                each.path("name").asText(), to.subject, to.version, referenced.apply(to).text));
      }
      SchemaType type = SchemaType.named(request.path("schemaType").asText("AVRO"));
      return of(request, new SchemaText(type, request.path("schema").asText(""), references));
    } catch (RuntimeException | StackOverflowError e) {
      throw new RegistryError(RegistryError.INVALID_SCHEMA, "Invalid schema: " + e.getMessage());
    }
  }

  private static Definition of(JsonNode request, SchemaText given) {
    Object parsed =
        switch (given.type()) {
          case AVRO -> avro(given);
          case PROTOBUF -> ProtoFiles.parse(given);
          case JSON -> new JsonSchemaValidator(given).root();
        };
    String canonical =
        switch (given.type()) {
          case AVRO -> parsed.toString();
          case PROTOBUF -> ProtoPrinter.print(((FileDescriptor) parsed).toProto());
          case JSON -> ((JsonSchemaNode) parsed).json().toString();
        };
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("schema", canonical);
    if (given.type() != SchemaType.AVRO) {
      json.put("schemaType", given.type().name());
    }
    for (String part : List.of("references", "metadata", "ruleSet")) {
      if (!request.path(part).isEmpty()) {
        json.set(part, request.get(part));
      }
    }
    UUID guid = UUID.nameUUIDFromBytes(json.toString().getBytes(UTF_8));
    // Printing would spell out the Avro types that are only referred to, and lose comments.
    boolean keepsText =
        given.type() == SchemaType.PROTOBUF
            ? !ProtoFiles.isSerialized(given.text())
            : !given.references().isEmpty();
    SchemaText text =
        keepsText ? given : new SchemaText(given.type(), canonical, given.references());
    if (given.type() == SchemaType.PROTOBUF && !keepsText) {
      // What is stored must be found sound now, and not only when the journal is read.
      parsed = ProtoFiles.parse(text);
    }
    return new Definition(json.put("schema", text.text()), text, parsed, guid);
  }

  List<Reference> references() {
    return json.path("references").valueStream().map(Definition::reference).toList();
  }

  /** Its text, or for a Protobuf client that asks for it, its descriptor. */
  String formatted(@Nullable String format) {
    return parsed instanceof FileDescriptor file && "serialized".equalsIgnoreCase(format)
        ? ProtoFiles.serialized(file)
        : text.text();
  }

  /** Why it cannot read what was written with another. */
  List<String> faultsReading(Definition writer) {
    if (text.type() != writer.text.type()) {
      return List.of(
          "one is " + text.type().title() + " and the other " + writer.text.type().title());
    }
    return switch (text.type()) {
      case PROTOBUF ->
          ProtobufCompatibility.faults((FileDescriptor) parsed, (FileDescriptor) writer.parsed);
      case JSON ->
          JsonCompatibility.faults((JsonSchemaNode) parsed, (JsonSchemaNode) writer.parsed);
      case AVRO ->
          SchemaCompatibility.checkReaderWriterCompatibility(
                  (Schema) parsed, (Schema) writer.parsed)
              .getResult()
              .getIncompatibilities()
              .stream()
              .map(
                  fault ->
                      "%s at %s (%s)"
                          .formatted(fault.getType(), fault.getLocation(), fault.getMessage()))
              .toList();
    };
  }

  private static Reference reference(JsonNode json) {
    return new Reference(json.path("subject").asText(), json.path("version").asInt());
  }

  private static Schema avro(SchemaText text) {
    Schema.Parser parser = new Schema.Parser().setValidateDefaults(false);
    text.allReferences().stream()
        .map(each -> each.schema().text())
        .distinct()
        .forEach(parser::parse);
    return parser.parse(text.text());
  }
}
