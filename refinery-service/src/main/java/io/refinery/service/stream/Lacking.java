package io.refinery.service.stream;

/** A flow cannot run, for want of what the message names. */
final class Lacking extends RuntimeException {
  private final boolean forGood;

  Lacking(String reason) {
    this(reason, false);
  }

  private Lacking(String reason, boolean forGood) {
    super(reason, null, false, false);
    this.forGood = forGood;
  }

  /** Waiting will not mend it. */
  static Lacking forGood(String reason) {
    return new Lacking(reason, true);
  }

  boolean isForGood() {
    return forGood;
  }
}
