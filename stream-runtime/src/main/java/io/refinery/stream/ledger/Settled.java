package io.refinery.stream.ledger;

import java.util.Locale;

/** What an order made of an open reject. */
public enum Settled {
  OUT,
  FILTERED,
  /** A newer record of the same key has been written, and stands. */
  SUPERSEDED,
  DISCARDED,
  /** It failed again, and stays open. */
  REJECTED,
  /** Another order came to it first. */
  SKIPPED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
