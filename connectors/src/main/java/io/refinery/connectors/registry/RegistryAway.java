package io.refinery.connectors.registry;

import java.util.function.BooleanSupplier;

/** The registry gave no answer to go by. Nothing is known about the record, so callers wait. */
public final class RegistryAway extends RuntimeException {
  private final String reason;
  private final transient BooleanSupplier isOver;

  RegistryAway(String reason, BooleanSupplier isOver) {
    super(reason, null, false, false);
    this.reason = reason;
    this.isOver = isOver;
  }

  public String reason() {
    return reason;
  }

  /** Makes the same call again, and says whether the registry now answers it. */
  public boolean isOver() {
    return isOver.getAsBoolean();
  }
}
