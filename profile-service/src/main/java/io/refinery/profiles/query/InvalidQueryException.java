package io.refinery.profiles.query;

/** A question that cannot be answered as it stands. */
final class InvalidQueryException extends RuntimeException {
  final int status;

  InvalidQueryException(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }
}
