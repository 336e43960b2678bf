package io.refinery.engine.row;

/** Reads the records of one source. One reader serves one thread. */
@FunctionalInterface
public interface FieldsReader {
  /** The fields may keep the array, so the caller leaves it alone. */
  Reading read(byte[] record);
}
