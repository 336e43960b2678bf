package io.refinery.engine.plan;

import org.jspecify.annotations.Nullable;

/** Why a record was not refined. */
public record Reject(String step, @Nullable String column, String reason) {
  /** The step of a record that could not be read, or did not fit its declared types. */
  public static final String SOURCE = "source";

  /** The step of a row that could not be routed or written. */
  public static final String TARGET = "target";
}
