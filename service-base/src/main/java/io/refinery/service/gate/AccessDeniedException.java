package io.refinery.service.gate;

/** The caller is known, and may not do this. */
public final class AccessDeniedException extends RuntimeException {
  public AccessDeniedException(String message) {
    super(message, null, false, false);
  }
}
