package io.refinery.stream.time;

import static io.refinery.stream.time.InputWatermark.FOR_GOOD;
import static io.refinery.stream.time.InputWatermark.NEVER;

import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredRecentTimes;
import io.refinery.contracts.stored.stream.StoredWatermarks;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The marks that one task sends to the timed operators of all. A source partition has come as far
 * as most of its latest records, so a stray time, or a few, moves nothing. An operator has come as
 * far as it promises, less whatever the steps in between take off its rows' times.
 */
public final class WatermarkGenerator {
  private static final int LATEST_RECORDS = 7;
  private static final int MAJORITY = LATEST_RECORDS / 2 + 1;
  private static final int ROWS_BETWEEN_CHECKPOINTS = 2_000;
  private static final int CHECKPOINTS = 11;

  private final Map<Channel, Recent> recent = new HashMap<>();
  private final Map<Channel, StoredMark> unsent = new LinkedHashMap<>();

  /** One feed of one input of one operator. */
  private record Channel(String step, int input, String feed) {
    Channel(StoredMark mark) {
      this(mark.getStep(), mark.getInput(), mark.getFeed());
    }
  }

  private static final class Recent {
    /** The times of a topic's latest records, or how far an operator's rows were set back. */
    final List<Long> times = new ArrayList<>();

    final Deque<Long> checkpoints = new ArrayDeque<>();
    long lastRecord;
    long rows;
  }

  public WatermarkGenerator(StoredWatermarks saved) {
    for (StoredRecentTimes each : saved.getRecent()) {
      recentOf(new Channel(each.getStep(), each.getInput(), each.getFeed()))
          .times
          .addAll(each.getTimes());
    }
    saved.getUnsent().forEach(mark -> unsent.put(new Channel(mark), mark));
  }

  /**
   * The mark with which a row stands at a timed operator.
   *
   * @param madeAt the time that the operator above gave the row, if it is of one
   */
  public static StoredMark markOf(
      String step, int input, int version, String feed, long time, long madeAt) {
    return new StoredMark(step, version, time, madeAt, 0L, input, feed, false, false);
  }

  /**
   * A row sets off for its operator. Gives its mark with the time that its partition has reached.
   */
  public StoredMark shipped(StoredMark ofRow, SourceRecord source) {
    if (source.replayContext().isReplay()) {
      return changed(ofRow, ofRow.getVersion(), NEVER, 0);
    }
    Channel channel = new Channel(ofRow);
    Recent latest = recentOf(channel);
    boolean isMade = TimedStep.isOfOperator(channel.feed);
    if (source.row() != latest.lastRecord || latest.times.isEmpty()) {
      latest.lastRecord = source.row();
      if (latest.times.size() == LATEST_RECORDS) {
        latest.times.remove(0);
      }
      long setBack = Math.max(ofRow.getReached(), ofRow.getTime()) - ofRow.getTime();
      latest.times.add(isMade ? setBack : ofRow.getTime());
    }
    if (isMade) {
      return ofRow;
    }
    StoredMark before = unsent.get(channel);
    long reached =
        Math.max(reachedByMost(latest.times), before == null ? NEVER : before.getReached());
    int version = Math.max(ofRow.getVersion(), before == null ? 0 : before.getVersion());
    StoredMark mark = changed(ofRow, version, reached, source.timestamp());
    unsent.put(channel, mark);
    if (++latest.rows % ROWS_BETWEEN_CHECKPOINTS == 0) {
      if (latest.checkpoints.size() == CHECKPOINTS) {
        latest.checkpoints.removeFirst();
      }
      latest.checkpoints.add(reached);
    }
    return mark;
  }

  /**
   * No row that an operator has yet to emit here is earlier. All that it has emitted have ended.
   */
  public void promise(TimedStep from, int version, long time, boolean isResting) {
    for (TimedStep.Follower to : from.followers()) {
      Channel channel =
          new Channel(to.step().stateId(), to.input(), TimedStep.feedOf(from.stateId()));
      List<Long> setBack = recentOf(channel).times;
      boolean isExact = setBack.isEmpty() || time == NEVER || time == FOR_GOOD;
      long reached = isExact ? time : time - Collections.max(setBack);
      unsent.put(
          channel,
          new StoredMark(
              channel.step,
              version,
              NEVER,
              reached,
              0L,
              channel.input,
              channel.feed,
              isResting,
              !setBack.isEmpty()));
    }
  }

  /** What the task's partition of a topic had reached at an input, some 20,000 rows ago. */
  public long reachedEarlier(String step, int input, String topic) {
    Recent latest = recent.get(new Channel(step, input, topic));
    return latest == null || latest.checkpoints.size() < CHECKPOINTS
        ? NEVER
        : latest.checkpoints.getFirst();
  }

  public boolean hasUnsent() {
    return !unsent.isEmpty();
  }

  /** The marks since the last call. They must follow this task's rows to every task. */
  public List<StoredMark> takeUnsent() {
    List<StoredMark> marks = List.copyOf(unsent.values());
    unsent.clear();
    return marks;
  }

  public void forget(String step) {
    String feed = TimedStep.feedOf(step);
    recent.keySet().removeIf(channel -> channel.step.equals(step) || channel.feed.equals(feed));
  }

  public void save(StoredWatermarks.Builder into) {
    List<StoredRecentTimes> all = new ArrayList<>();
    recent.forEach(
        (channel, latest) ->
            all.add(
                new StoredRecentTimes(
                    channel.step, channel.input, channel.feed, List.copyOf(latest.times))));
    into.setRecent(all).setUnsent(List.copyOf(unsent.values()));
  }

  private Recent recentOf(Channel channel) {
    return recent.computeIfAbsent(channel, first -> new Recent());
  }

  private static StoredMark changed(StoredMark mark, int version, long reached, long sent) {
    return new StoredMark(
        mark.getStep(),
        version,
        mark.getTime(),
        reached,
        sent,
        mark.getInput(),
        mark.getFeed(),
        false,
        false);
  }

  private static long reachedByMost(List<Long> times) {
    if (times.size() < MAJORITY) {
      return NEVER;
    }
    long[] sorted = new long[times.size()];
    Arrays.setAll(sorted, times::get);
    Arrays.sort(sorted);
    return sorted[sorted.length - MAJORITY];
  }
}
