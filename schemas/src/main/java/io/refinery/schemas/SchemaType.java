package io.refinery.schemas;

/** The kinds of schema, by the names that a registry's API gives them. */
public enum SchemaType {
  AVRO("Avro"),
  PROTOBUF("Protobuf"),
  JSON("JSON");

  private final String title;

  SchemaType(String title) {
    this.title = title;
  }

  /** As a message names records of this kind. */
  public String title() {
    return title;
  }

  public static SchemaType named(String name) {
    for (SchemaType type : values()) {
      if (type.name().equals(name)) {
        return type;
      }
    }
    throw new InvalidSchemaException("its type " + name + " is none of AVRO, PROTOBUF and JSON");
  }
}
