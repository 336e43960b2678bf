package io.refinery.connectors.registry;

/** The registry gave no answer to go by. Nothing is known about the record, so callers wait. */
public final class RegistryAway extends RuntimeException {
  RegistryAway(String message) {
    super(message, null, false, false);
  }
}
