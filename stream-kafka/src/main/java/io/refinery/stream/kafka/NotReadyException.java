package io.refinery.stream.kafka;

/** A flow cannot run, for want of what the message names. */
final class NotReadyException extends RuntimeException {
  private final boolean forGood;

  NotReadyException(String reason) {
    this(reason, false);
  }

  private NotReadyException(String reason, boolean forGood) {
    super(reason, null, false, false);
    this.forGood = forGood;
  }

  /** Waiting will not mend it. */
  static NotReadyException forGood(String reason) {
    return new NotReadyException(reason, true);
  }

  boolean isForGood() {
    return forGood;
  }
}
