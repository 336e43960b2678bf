package io.refinery.contracts;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that the work needs is away, such as the registry or a database. No record or request
 * is at fault, so a flow waits and the API answers 503. The message is for the user, and quotes no
 * record.
 */
public final class UnavailableException extends DataFailure {
  private final transient BooleanSupplier isOver;

  public UnavailableException(String reason) {
    this(reason, () -> true);
  }

  public UnavailableException(String reason, @Nullable Throwable cause) {
    super(reason, cause, true);
    isOver = () -> true;
  }

  /**
   * A flow that waits asks {@code isOver} about twice a second, on a thread that may block briefly.
   */
  public UnavailableException(String reason, BooleanSupplier isOver) {
    super(reason, null, false);
    this.isOver = isOver;
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  /** Whether it is worth trying again. */
  public boolean isOver() {
    return isOver.getAsBoolean();
  }
}
