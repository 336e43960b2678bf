package io.refinery.service.gate;

/** The caller is known, and may not do this. */
public final class Denied extends RuntimeException {
  Denied(String message) {
    super(message, null, false, false);
  }
}
