package io.refinery.contracts.flow;

/** How the key of a record on a topic is written. */
public enum KeyFormat {
  STRING,
  JSON,
  AVRO,
  PROTOBUF
}
