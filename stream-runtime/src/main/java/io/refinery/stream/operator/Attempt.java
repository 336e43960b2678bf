package io.refinery.stream.operator;

import org.jspecify.annotations.Nullable;

/** Work that has changed nothing yet, and so can be given up if it fails the flow. */
public interface Attempt {
  /** Why a step with {@code on_error: fail} stops the flow, if one does. */
  @Nullable String failure();
}
