package io.refinery.service.stream;

/** A flow cannot run for now, for want of what the message names. */
final class Lacking extends RuntimeException {
  Lacking(String reason) {
    super(reason, null, false, false);
  }
}
