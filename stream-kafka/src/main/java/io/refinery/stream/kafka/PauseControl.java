package io.refinery.stream.kafka;

import io.refinery.contracts.UnavailableException;
import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

/** Decides whether a flow's application takes records. Any thread may change the reasons. */
final class PauseControl {
  private @Nullable KafkaStreams streams;
  private boolean paused;
  private boolean unready;
  private boolean blocked;
  private @Nullable UnavailableException outage;
  private volatile long attempt;

  /** Takes charge of an application, whose tasks know nothing of what blocked the last one's. */
  synchronized void guard(KafkaStreams application) {
    streams = application;
    retry();
  }

  synchronized void pause(boolean byUser) {
    paused = byUser;
    apply();
  }

  /** Holds records back while the newest version lacks something. */
  synchronized void unready(boolean lacking) {
    unready = lacking;
    apply();
  }

  long attempt() {
    return attempt;
  }

  /** A task that was blocked in an earlier attempt tries again by itself. */
  synchronized void block(long inAttempt, @Nullable UnavailableException cause) {
    if (inAttempt == attempt) {
      blocked = true;
      outage = cause == null ? outage : cause;
      apply();
    }
  }

  synchronized @Nullable UnavailableException outage() {
    return outage;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only readers go without the lock.
  synchronized void retry() {
    attempt++;
    blocked = false;
    outage = null;
    apply();
  }

  private void apply() {
    boolean shut = paused || unready || blocked;
    if (streams != null && shut != streams.isPaused()) {
      if (shut) {
        streams.pause();
      } else {
        streams.resume();
      }
    }
  }
}
