package io.refinery.runner.script;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Origin;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What scripts have cost a stream's thread, whose transaction must end before it times out. */
public final class ScriptTime {
  private static final long PER_TRANSACTION = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_WAIT = Duration.ofSeconds(3).toNanos();
  private static final long QUICK = Duration.ofMillis(250).toNanos();
  private static final ThreadLocal<ScriptTime> OF_THREAD = ThreadLocal.withInitial(ScriptTime::new);

  private long waitedSinceCommit;
  private @Nullable Origin record;
  private long computedForRecord;
  private long waitedForRecord;

  private ScriptTime() {}

  public static ScriptTime ofThisThread() {
    return OF_THREAD.get();
  }

  /** Whether the next record should be left to the next transaction. */
  public boolean fillsTransaction() {
    return waitedSinceCommit > PER_TRANSACTION;
  }

  public void beginTransaction() {
    waitedSinceCommit = 0;
  }

  /** The rows of one record cannot be spread over transactions, so they share a limit. */
  @SuppressWarnings("ReferenceEquality") // A record that comes again starts anew.
  boolean isUsedUpFor(Origin next) {
    if (record != next) {
      record = next;
      computedForRecord = 0;
      waitedForRecord = 0;
    }
    return computedForRecord > Limits.RECORD_SCRIPT_TIME.toNanos()
        || stalls(waitedForRecord, computedForRecord);
  }

  /**
   * On an overloaded machine a transaction could time out before a slow script has had its
   * processor time, again and again. A quick script is never blamed for the machine.
   */
  static boolean stalls(long waited, long computed) {
    return waited > LONGEST_WAIT && computed > QUICK;
  }

  void add(long waited, long computed) {
    waitedSinceCommit += waited;
    waitedForRecord += waited;
    computedForRecord += computed;
  }
}
