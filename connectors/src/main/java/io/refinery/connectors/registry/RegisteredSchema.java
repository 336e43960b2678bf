package io.refinery.connectors.registry;

/** A schema and its id in the registry. */
public record RegisteredSchema(int id, WireSchema schema) {}
