package io.refinery.engine.row;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where a row came from. A runner may attach whatever it needs to trace the row back. */
public interface Origin {
  /** The record's number, from 1: in its file, or in its partition. */
  long row();

  default @Nullable Object key() {
    return null;
  }

  default @Nullable Instant time() {
    return null;
  }

  default @Nullable String header(String name) {
    return null;
  }

  /** A row that has nothing but its number. */
  record Numbered(long row) implements Origin {}

  /** A row that a step made of many records, numbered among that step's results. */
  record Made(long row) implements Origin {}
}
