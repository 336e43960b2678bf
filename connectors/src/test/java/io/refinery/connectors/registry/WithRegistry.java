package io.refinery.connectors.registry;

import io.refinery.connectors.avro.Samples;
import io.refinery.engine.row.Reading;
import io.refinery.local.registry.LocalRegistry;
import java.io.IOException;
import java.nio.file.Path;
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

  AvroFlow publish(String steps, String targetOptions, Reading... sample) {
    return new AvroFlow(registry, steps, targetOptions, sample);
  }

  Schema.Field field(String name) {
    return registry.latest("out-value").schema().getField(name);
  }

  int versions() {
    return registry.latest("out-value").version();
  }
}
