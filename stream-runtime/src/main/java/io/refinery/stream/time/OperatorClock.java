package io.refinery.stream.time;

import static io.refinery.stream.time.InputWatermark.FOR_GOOD;
import static io.refinery.stream.time.InputWatermark.NEVER;

import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredOperatorClock;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.WaitSettings;
import io.refinery.stream.context.Supervision;
import io.refinery.stream.time.InputWatermark.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The watermarks of one operator's inputs in one task. Each is as far as its slowest feed. A feed
 * that has fallen quiet holds nothing back: it goes along with the others, of any input.
 */
public final class OperatorClock {
  private final List<InputWatermark> inputs = new ArrayList<>();
  private int version;
  private long flushed;
  private long expired;
  private boolean atRest;

  // A restart forgets these, and so only waits longer.
  private final long began;
  private final long[] reachedByOwnFeeds = {NEVER, NEVER};
  private long flushing = NEVER;
  private long caughtUpTo;
  private boolean allQuiet;
  private @Nullable Predicate<String> awaitedAtEnd;

  /** Earlier versions may have written rows that an operator begun in this one knows nothing of. */
  public OperatorClock(int version, long now) {
    this(
        new StoredOperatorClock(List.of(), version, NEVER, version > 1 ? FOR_GOOD : NEVER, false),
        now);
  }

  public OperatorClock(StoredOperatorClock stored, long now) {
    stored.getInputs().forEach(input -> inputs.add(new InputWatermark(input)));
    version = stored.getVersion();
    flushed = stored.getFlushed();
    expired = stored.getExpired();
    atRest = stored.getAtRest();
    began = now;
  }

  public StoredOperatorClock stored() {
    return new StoredOperatorClock(
        inputs.stream().map(InputWatermark::stored).toList(), version, flushed, expired, atRest);
  }

  /** How many inputs have a watermark: none, if the operator does not go by time. */
  public int inputs() {
    return inputs.size();
  }

  public long watermark(int input) {
    return input < inputs.size() ? inputs.get(input).watermark() : NEVER;
  }

  /** Whether none of an input's own feeds is known to have reached this time. */
  public boolean isPassedOver(int input, long time) {
    return reachedByOwnFeeds[input] < time;
  }

  /** The timers of this input are due up to this time. */
  public long due(int input) {
    return Math.max(watermark(input), flushing);
  }

  /** A quiet topic has had the timers of stray rows fired up to here, without moving watermarks. */
  public long flushed() {
    return flushed;
  }

  public long flushing() {
    return flushing;
  }

  /** What was retained under this time, or an earlier one, may be gone. */
  public long expired() {
    return expired;
  }

  public void expire(long time) {
    expired = Math.max(expired, time);
  }

  /** The newest version that is known to have the operator. */
  public int version() {
    return version;
  }

  public void seenIn(int other) {
    version = Math.max(version, other);
  }

  /** Whether nothing is left to fire until more rows come. */
  public boolean isAtRest() {
    return atRest;
  }

  /** Whether that is so because every feed has fallen quiet. */
  public boolean isResting() {
    return atRest && allQuiet;
  }

  public void hearRow(int partition, StoredMark mark, boolean wasTaken, long now) {
    stirredBy(mark).hearRow(partition, mark, wasTaken, now);
  }

  /** Hears the mark that follows the rows of a partition, or of an operator's task. */
  public void hearLast(int partition, StoredMark mark, long now) {
    stirredBy(mark).hearLast(partition, mark, now);
  }

  public long place(int partition, StoredMark mark) {
    return input(mark.getInput()).place(partition, mark);
  }

  /** No more rows will come, but from the operators above that pass this test and do not rest. */
  public void end(Predicate<String> awaited) {
    awaitedAtEnd = awaited;
  }

  public boolean hasEnded() {
    return !inputs.isEmpty() && inputs.stream().allMatch(each -> each.watermark() == FOR_GOOD);
  }

  public boolean hasHeard(String upstream) {
    return inputs.stream().anyMatch(input -> input.hasHeard(TimedStep.feedOf(upstream)));
  }

  /** Moves each watermark on to what all of its feeds have passed. */
  public void advance(TimedStep step, long now) {
    List<List<Progress>> all = new ArrayList<>(step.inputs().size());
    long slowestAwake = FOR_GOOD;
    long furthest = NEVER;
    allQuiet = true;
    for (int input = 0; input < step.inputs().size(); input++) {
      all.add(feedsOf(step, input, now));
      for (Progress feed : all.get(input)) {
        furthest = Math.max(furthest, feed.time());
        slowestAwake = feed.isQuiet() ? slowestAwake : Math.min(slowestAwake, feed.time());
        allQuiet &= feed.isQuiet();
      }
    }
    long others = allQuiet ? furthest : slowestAwake;
    for (int input = 0; input < all.size(); input++) {
      long least = FOR_GOOD;
      long own = NEVER;
      for (Progress feed : all.get(input)) {
        own = Math.max(own, feed.time());
        least = Math.min(least, feed.alongWith(others));
      }
      input(input).advanceTo(least);
      reachedByOwnFeeds[input] = Math.max(reachedByOwnFeeds[input], own);
    }
    long first = watermark(0);
    if (expired == FOR_GOOD && first != NEVER && first != FOR_GOOD) {
      expired =
          step.time()
              .lastTimer()
              .applyAsLong(first + step.time().waitSettings().grace().toMillis());
    }
  }

  /** As {@link #advance}, and deals with idle partitions and quiet topics. */
  public void tick(@Nullable TimedStep step, long now, Supervision flow) {
    caughtUpTo = flow.caughtUpTo();
    if (step == null) {
      atRest = true;
      return;
    }
    long newest = NEVER;
    long latest = NEVER;
    for (int input = 0; input < step.inputs().size(); input++) {
      input(input).tick(step.inputs().get(input), step.time(), now, flow);
      newest = Math.max(newest, input(input).newest(step, step.inputs().get(input)));
      latest = Math.max(latest, input(input).latest());
    }
    advance(step, now);
    EventTime time = step.time();
    if (time.summarizes()
        && latest > newest
        && allQuiet
        && step.inputs().get(0).upstream().isEmpty()) {
      long byClock =
          Math.min(latest + input(0).silence(), now) - time.waitSettings().grace().toMillis();
      flushing = Math.min(byClock, time.lastTimer().applyAsLong(latest));
      flushed = Math.max(flushed, flushing);
    }
    // Followers must get to hear that it rests.
    atRest = allQuiet || step.followers().isEmpty();
    for (int input = 0; input < step.inputs().size(); input++) {
      atRest &= newest == NEVER || watermark(input) >= step.horizon(newest, FOR_GOOD);
      atRest &= latest == NEVER || due(input) >= time.lastTimer().applyAsLong(latest);
    }
  }

  /**
   * Whether a partition that has reached this time is past one at another input that is at work.
   */
  public boolean isAhead(TimedStep step, int input, String topic, long reached, long now) {
    return IntStream.range(0, step.inputs().size())
        .filter(other -> other != input)
        .anyMatch(
            other ->
                reached > input(other).slowestAtWork(step.inputs().get(other), topic, now, began));
  }

  private List<Progress> feedsOf(TimedStep step, int number, long now) {
    TimedStep.Input feeds = step.inputs().get(number);
    InputWatermark input = input(number);
    Predicate<String> awaited = awaitedAtEnd;
    Progress ended = new Progress(FOR_GOOD, false);
    List<Progress> all = new ArrayList<>(1);
    if (!feeds.topics().isEmpty() || feeds.upstream().isEmpty()) {
      all.add(awaited == null ? input.ofTopics(step, number, now) : ended);
    }
    boolean isOnlyFeed = step.inputs().size() == 1 && all.size() + feeds.upstream().size() == 1;
    for (int i = 0; i < feeds.upstream().size(); i++) {
      String feed = feeds.upstreamFeeds().get(i);
      Progress promised = input.ofOperator(feed, feeds.upstreamTasks(), isOnlyFeed);
      if (awaited != null && (promised.isQuiet() || !awaited.test(feeds.upstream().get(i)))) {
        all.add(ended);
      } else if (input.hasHeard(feed)) {
        all.add(promised.isQuiet() ? pastLatestRow(promised, step, input, now) : promised);
      } else {
        all.add(new Progress(NEVER, caughtUpTo - began > WaitSettings.DEFAULT.quiet().toMillis()));
      }
    }
    return all;
  }

  /**
   * An operator that rests cannot know how far the steps in between have set its rows' times on.
   */
  private static Progress pastLatestRow(
      Progress resting, TimedStep step, InputWatermark input, long now) {
    if (input.latest() == NEVER) {
      return resting;
    }
    long byClock = now - step.time().waitSettings().grace().toMillis();
    return new Progress(
        Math.max(resting.time(), Math.min(byClock, step.horizon(input.latest(), FOR_GOOD))), true);
  }

  private InputWatermark stirredBy(StoredMark mark) {
    seenIn(mark.getVersion());
    flushing = NEVER;
    atRest = false;
    return input(mark.getInput());
  }

  private InputWatermark input(int number) {
    while (inputs.size() <= number) {
      inputs.add(new InputWatermark());
    }
    return inputs.get(number);
  }
}
