package io.refinery.connectors.registry;

import io.refinery.connectors.avro.Samples;
import io.refinery.engine.row.Reading;
import io.refinery.local.registry.LocalRegistry;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a real, empty registry. */
abstract class WithRegistry {
  @TempDir Path data;
  LocalRegistry server;
  SchemaRegistry registry;

  @BeforeEach
  void startRegistry() throws IOException {
    server = LocalRegistry.start(data, 0);
    registry = new SchemaRegistry(server.url());
  }

  @AfterEach
  void stopRegistry() {
    server.close();
  }

  /** A record in the wire format, whose schema is registered for the topic {@code in}. */
  byte[] framed(Schema schema, String json) {
    int id = registry.register("in-value", schema).id();
    return WireReader.framed(Samples.binary(schema, json), SchemaId.prefix(id));
  }

  Reading avro(Schema schema, String json) {
    return new WireReader(registry).read(framed(schema, json));
  }

  WireFlow publish(String steps, String targetOptions, Reading... sample) {
    return new WireFlow(registry, type(), steps, targetOptions, sample);
  }

  Schema.Field field(String name) {
    return avroSchema("out-value").getField(name);
  }

  Schema avroSchema(String subject) {
    return ((AvroWireSchema) registry.latest(subject).schema()).schema();
  }

  /** What the targets of the test's flows write. */
  SchemaType type() {
    return SchemaType.AVRO;
  }

  /** Registers a schema of that type, in which single quotes stand for double ones. */
  RegisteredSchema register(String subject, String text, SchemaText.Reference... references) {
    return registry.register(
        subject,
        WireSchema.parse(new SchemaText(type(), text.replace('\'', '"'), List.of(references))));
  }

  String text(String subject) {
    return registry.latest(subject).schema().text().text();
  }

  int versions() {
    return registry.latest("out-value").version();
  }
}
