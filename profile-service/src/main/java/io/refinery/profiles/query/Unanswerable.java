package io.refinery.profiles.query;

/** A question that cannot be answered as it stands. */
final class Unanswerable extends RuntimeException {
  final int status;

  Unanswerable(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }
}
