package io.refinery.connectors.registry;

import io.refinery.connectors.TargetRows;
import io.refinery.connectors.avro.SchemaDerivation;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.util.List;

/** The schema for keys that have none. */
final class KeySchemas {
  private KeySchemas() {}

  static WireSchema derive(SchemaType type, String name, Object key) {
    return switch (type) {
      case AVRO -> new AvroWireSchema(SchemaDerivation.ofValues(name, List.of(key)));
      case PROTOBUF -> WireSchema.derive(type, TargetRows.ofValues(name, List.of(key)), List.of());
      case JSON -> WireSchema.parse(new SchemaText(type, "{\"description\":\"Any key\"}"));
    };
  }
}
