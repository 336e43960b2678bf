package io.refinery.connectors.registry;

/** The registry answered, and the answer is no: asking again will not help. */
public final class RegistryRefusal extends RuntimeException {
  private final String reason;

  RegistryRefusal(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
