package io.refinery.service.gate;

/** A request does not prove who sent it. The message never repeats what it offered. */
public final class AuthenticationException extends RuntimeException {
  public AuthenticationException(String message) {
    super(message, null, false, false);
  }
}
