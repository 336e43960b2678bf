package io.refinery.connectors.registry;

import org.apache.avro.Schema;

/** A schema, with any references spelt out, and its id in the registry. */
public record RegisteredSchema(int id, Schema schema) {}
