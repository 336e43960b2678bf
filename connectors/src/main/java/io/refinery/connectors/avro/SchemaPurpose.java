package io.refinery.connectors.avro;

/** What a type is chosen for. */
enum SchemaPurpose {
  /** Values that are yet to come, of which a sample was seen. */
  STREAM,
  /** Exactly the values that were seen. */
  AVRO_FILE,
  /** The same, where {@link OwnTypes} can be written. */
  PARQUET_FILE
}
