package io.refinery.stream.time;

import io.refinery.engine.step.EventTime;
import io.refinery.stream.context.SourceTopic;
import java.util.List;

/**
 * An operator that goes by time, in its place in a plan.
 *
 * @param followers the timed operators that are the next to get its rows
 */
public record TimedStep(
    String stateId, EventTime time, List<Input> inputs, List<Follower> followers) {
  /**
   * Where the times at one input come from.
   *
   * @param topics those whose rows pass no timed operator on their way
   * @param upstream the state ids of the timed operators whose rows do not
   * @param upstreamTasks how many tasks each of those has
   * @param upstreamFeeds what marks call them
   */
  public record Input(
      List<SourceTopic> topics,
      List<String> upstream,
      int upstreamTasks,
      List<String> upstreamFeeds) {
    public Input(List<SourceTopic> topics, List<String> upstream, int upstreamTasks) {
      this(topics, upstream, upstreamTasks, upstream.stream().map(TimedStep::feedOf).toList());
    }
  }

  public record Follower(TimedStep step, int input) {}

  /** What marks call an operator's rows, in place of a topic. No topic's name has a colon. */
  public static String feedOf(String stateId) {
    return "step:" + stateId;
  }

  static boolean isOfOperator(String feed) {
    return feed.startsWith("step:");
  }

  /**
   * How far time must go for rows up to this one's to be done with: here, and in the followers
   * whose {@code quiet} this much silence has outlasted.
   */
  long horizon(long rowTime, long silence) {
    long own = time.lastTimer().applyAsLong(rowTime);
    long furthest = own;
    for (Follower follower : followers) {
      EventTime next = follower.step.time;
      if (silence > next.waitSettings().quiet().toMillis()) {
        long theirs = next.columns().get(follower.input).isWindowStart() ? rowTime : own;
        furthest = Math.max(furthest, follower.step.horizon(theirs, silence) + time.delay());
      }
    }
    return furthest;
  }
}
