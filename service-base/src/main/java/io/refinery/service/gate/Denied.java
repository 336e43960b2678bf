package io.refinery.service.gate;

/** The caller is known, and may not do this. */
public final class Denied extends RuntimeException {
  public Denied(String message) {
    super(message, null, false, false);
  }
}
