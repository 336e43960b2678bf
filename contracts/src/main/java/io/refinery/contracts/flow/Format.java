package io.refinery.contracts.flow;

/** How rows are written in a file or on a topic. */
public enum Format {
  CSV,
  TSV,
  JSON,
  JSONL,
  AVRO,
  PARQUET,
  XLSX,
  TEXT,
  PROTOBUF
}
