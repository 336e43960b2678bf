package io.refinery.service.cluster;

import org.jspecify.annotations.Nullable;

/** Something that the service depends on is away. Trying again later may work. */
public final class Outage extends RuntimeException {
  public Outage(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
