package io.refinery.stream.format;

import io.refinery.connectors.registry.RegistryAway;
import java.util.function.BooleanSupplier;

/** Something that a record needs is away. The record is not at fault, so the flow waits for it. */
public final class UnavailableException extends RuntimeException {
  private final transient BooleanSupplier isOver;

  /**
   * Names what is away.
   *
   * @param reason what the flow's status shows
   * @param isOver asked about twice a second, away from the stream's thread, so it may block
   *     briefly
   */
  public UnavailableException(String reason, BooleanSupplier isOver) {
    super(reason, null, false, false);
    this.isOver = isOver;
  }

  static UnavailableException of(RegistryAway away) {
    return new UnavailableException(away.reason(), away::isOver);
  }

  public boolean isOver() {
    return isOver.getAsBoolean();
  }
}
