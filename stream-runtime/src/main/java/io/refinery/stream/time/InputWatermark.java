package io.refinery.stream.time;

import io.refinery.contracts.stored.stream.StoredInputClock;
import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredSplit;
import io.refinery.engine.step.EventTime;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.WaitSettings;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.context.Supervision;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How far time has come at one input of an operator. It is fed by the partitions of topics, and by
 * the tasks of operators above. Each of those is a split, with a mark of its own.
 *
 * <p>A partition cannot be passed over just because nothing is heard of it, as its rows may wait in
 * the source. So a note is taken of all marks, and looked at once the flow has caught up with a
 * later moment. The partitions that brought nothing in between were idle, and time goes on to what
 * the note says of the others. Rows that came after the note close nothing by it.
 *
 * <p>A partition's mark is what most of its latest records agree on. Once all are idle, the record
 * that was sent last is believed as well, since none has come to gainsay it. An operator's mark is
 * a promise, and needs no such guess.
 *
 * <p>A table of versions may be in the order of its keys, and not of its times. So its marks are
 * believed only once it has been read to its end, or has been read on for as long as {@code idle}.
 */
final class InputWatermark {
  static final long NEVER = Long.MIN_VALUE;
  static final long FOR_GOOD = Long.MAX_VALUE;

  /** A partition that is not heard of for this long is not waited for by those that are ahead. */
  private static final long MILLIS_AT_WORK = 5_000;

  /**
   * The same if it has more to read, as while its task moves or restores. There has to be an end,
   * since two joins may disagree on which topic is ahead.
   */
  private static final long MILLIS_WITH_BACKLOG = 60_000;

  private static final int MOST_NOTES = 64;
  private static final long MILLIS_BETWEEN_NOTES = 1_000;

  /** A place is a time in milliseconds, and these bits to count the rows of one millisecond. */
  private static final int PLACE_BITS = 20;

  private static final long LATEST_PLACED = 1L << (Long.SIZE - 2 - PLACE_BITS);

  private final Map<String, List<Split>> feeds = new HashMap<>();
  private long watermark;

  /** The latest time among the rows that were taken here, strays too. */
  private long latest;

  /** The time of the record that was sent last, its timestamp and its split. */
  private long lastTime;

  private long lastSent;
  private String lastSplit;

  // A restart forgets these, and so only waits longer.
  private final Deque<Note> notes = new ArrayDeque<>();
  private boolean stirred = true;
  private long silentSince;
  private long silence;
  private long reachedByNotes = NEVER;
  private long reachedByTable = NEVER;
  private Claim claim = new Claim(NEVER, 0);

  /** How far a feed has come. One that is quiet goes along with the others, up to a limit. */
  record Progress(long time, boolean isQuiet, long limit) {
    Progress(long time, boolean isQuiet) {
      this(time, isQuiet, FOR_GOOD);
    }

    long alongWith(long others) {
      return isQuiet ? Math.max(time, Math.min(others, limit)) : time;
    }
  }

  /** How far the partitions said they had come, at a moment of the clock. */
  private record Claim(long reached, long at) {}

  private static final class Split {
    long reached = NEVER;
    long place = NEVER;
    boolean isResting;
    boolean hasRows;
    long hearings;
    long heardAt;
    long caughtUpTo;
  }

  private record Sighting(Split split, long reached, long hearings) {
    boolean isHeardSince() {
      return split.hearings != hearings;
    }
  }

  private record Note(long at, List<Sighting> splits, long lastTime) {
    /** Whether each partition is known to have been idle since, or not to have been. */
    boolean isSettled(long idle) {
      return splits.stream()
          .allMatch(seen -> seen.isHeardSince() || seen.split.caughtUpTo - at > idle);
    }
  }

  InputWatermark() {
    this(new StoredInputClock(NEVER, Map.of(), NEVER, NEVER, NEVER, ""));
  }

  InputWatermark(StoredInputClock stored) {
    watermark = stored.getWatermark();
    latest = stored.getLatest();
    lastTime = stored.getLastTime();
    lastSent = stored.getLastSent();
    lastSplit = stored.getLastSplit();
    stored
        .getFeeds()
        .forEach(
            (feed, splits) -> {
              for (int partition = 0; partition < splits.size(); partition++) {
                Split split = split(feed, partition);
                split.reached = splits.get(partition).getReached();
                split.place = splits.get(partition).getPlace();
                split.isResting = splits.get(partition).getResting();
                split.hasRows = splits.get(partition).getHasRows();
              }
            });
  }

  StoredInputClock stored() {
    Map<String, List<StoredSplit>> all = new HashMap<>();
    feeds.forEach(
        (feed, splits) ->
            all.put(
                feed,
                splits.stream()
                    .map(
                        each ->
                            new StoredSplit(each.reached, each.place, each.isResting, each.hasRows))
                    .toList()));
    return new StoredInputClock(watermark, all, latest, lastTime, lastSent, lastSplit);
  }

  long watermark() {
    return watermark;
  }

  void advanceTo(long time) {
    watermark = Math.max(watermark, time);
  }

  long latest() {
    return latest;
  }

  /** Hears the mark that a row carries. */
  void hearRow(int partition, StoredMark mark, boolean wasTaken, long now) {
    latest = wasTaken ? Math.max(latest, mark.getTime()) : latest;
    if (!TimedStep.isOfOperator(mark.getFeed())) {
      hearPartition(partition, mark, now);
    }
  }

  /** Hears the mark that follows a split's rows. */
  void hearLast(int partition, StoredMark mark, long now) {
    if (TimedStep.isOfOperator(mark.getFeed())) {
      Split split = split(mark.getFeed(), partition);
      split.reached = mark.getReached();
      split.isResting = mark.getResting();
      split.hasRows = mark.getHasRows();
      split.hearings++;
      return;
    }
    hearPartition(partition, mark, now);
    String from = mark.getFeed() + "/" + partition;
    boolean isLater =
        mark.getSent() == lastSent ? mark.getTime() > lastTime : mark.getSent() > lastSent;
    if (isLater || from.equals(lastSplit)) {
      lastTime = mark.getTime();
      lastSent = mark.getSent();
      lastSplit = from;
    }
  }

  /** Keeps a split's rows in their order, and sets those of different ones by their times. */
  long place(int partition, StoredMark mark) {
    Split split = split(mark.getFeed(), partition);
    long own = Math.max(-LATEST_PLACED, Math.min(mark.getTime(), LATEST_PLACED)) << PLACE_BITS;
    split.place = Math.max(split.place + 1, own);
    return split.place;
  }

  /** Finds the idle partitions, and how long all have been silent. */
  void tick(TimedStep.Input input, EventTime time, long now, Supervision flow) {
    feeds
        .keySet()
        .removeIf(
            feed ->
                input.topics().stream().noneMatch(topic -> topic.name().equals(feed))
                    && !input.upstreamFeeds().contains(feed));
    long caughtUpTo = input.topics().isEmpty() ? flow.caughtUpTo() : FOR_GOOD;
    for (SourceTopic topic : input.topics()) {
      for (int partition = 0; partition < topic.partitions(); partition++) {
        long own = time.summarizes() ? flow.caughtUpTo() : flow.caughtUpTo(topic.name(), partition);
        split(topic.name(), partition).caughtUpTo = own;
        caughtUpTo = Math.min(caughtUpTo, own);
      }
    }
    long idle = time.waitSettings().idle().toMillis();
    takeNote(input, now, Math.max(MILLIS_BETWEEN_NOTES, idle / (MOST_NOTES / 2)));
    while (!notes.isEmpty() && notes.getFirst().isSettled(idle)) {
      reachedByNotes = Math.max(reachedByNotes, slowestNotIdle(notes.removeFirst()));
    }
    if (claim.reached == reachedByTable || caughtUpTo > claim.at || now - claim.at > idle) {
      reachedByTable = claim.reached;
      claim = new Claim(reached(input), now);
    }
    silence = stirred ? 0 : caughtUpTo - silentSince;
  }

  long silence() {
    return silence;
  }

  /** Time never runs ahead of the clock, so a row from a fast clock closes nothing early. */
  Progress ofTopics(TimedStep step, int number, long now) {
    TimedStep.Input input = step.inputs().get(number);
    WaitSettings waitSettings = step.time().waitSettings();
    long grace = waitSettings.grace().toMillis();
    boolean isTable = step.time().columns().get(number).isOfVersions();
    long reached = isTable ? reachedByTable : reached(input);
    long time = reached == NEVER ? NEVER : Math.min(reached, now) - grace;
    boolean mayStartYet =
        waitSettings.expectsPauses()
            && lastTime == NEVER
            && silence <= WaitSettings.DEFAULT.quiet().toMillis();
    Duration quiet = step.followers().isEmpty() ? waitSettings.quietIfLast() : waitSettings.quiet();
    boolean isQuiet = silence > quiet.toMillis() && !mayStartYet;
    long limit = FOR_GOOD;
    long newest = isQuiet ? newest(step, input) : NEVER;
    if (newest != NEVER) {
      long last = step.time().summarizes() ? newest : Math.max(newest, latest);
      long byClock = Math.min(newest + silence, now) - grace;
      time = Math.max(time, Math.min(byClock, step.horizon(last, silence)));
      // A table of versions is silent most of the time, and its times say nothing of its producer.
      if (waitSettings.expectsPauses()
          && step.time().columns().stream().noneMatch(TimeColumn::isOfVersions)) {
        limit = newest + Math.max(silence, now - Math.max(0, lastSent)) - grace;
      }
    }
    return new Progress(time, isQuiet, limit);
  }

  private long reached(TimedStep.Input input) {
    long slowest = FOR_GOOD;
    for (SourceTopic topic : input.topics()) {
      for (int partition = 0; partition < topic.partitions(); partition++) {
        slowest = Math.min(slowest, split(topic.name(), partition).reached);
      }
    }
    return input.topics().isEmpty() ? NEVER : Math.max(slowest, reachedByNotes);
  }

  /** The latest time that the partitions stand by. A row that is near enough to it is no stray. */
  long newest(TimedStep step, TimedStep.Input input) {
    long newest = lastTime;
    for (Split split : partitions(input)) {
      newest = Math.max(newest, split.reached);
    }
    long grace = step.time().waitSettings().grace().toMillis();
    return latest > newest && latest - grace <= newest ? latest : newest;
  }

  /**
   * The least that the tasks of an operator above have promised.
   *
   * @param isOnlyFeed whether nothing can be waiting for time to pass until its first row has come
   */
  Progress ofOperator(String feed, int tasks, boolean isOnlyFeed) {
    long least = FOR_GOOD;
    long most = NEVER;
    boolean allRest = true;
    boolean hasRows = false;
    for (int task = 0; task < tasks; task++) {
      Split split = split(feed, task);
      least = Math.min(least, split.reached);
      most = Math.max(most, split.reached);
      allRest &= split.isResting;
      hasRows |= split.hasRows;
    }
    // The first row shows whether the steps in between set times back.
    boolean waits = isOnlyFeed && !hasRows && least != FOR_GOOD;
    return new Progress(waits ? NEVER : allRest ? most : least, allRest);
  }

  boolean hasHeard(String feed) {
    for (Split split : feeds.getOrDefault(feed, List.of())) {
      if (split.hearings > 0 || split.reached != NEVER || split.isResting) {
        return true;
      }
    }
    return false;
  }

  /** The least mark among the partitions of other topics that may still be at work. */
  long slowestAtWork(TimedStep.Input input, String notOf, long now, long began) {
    long slowest = FOR_GOOD;
    for (SourceTopic topic : input.topics()) {
      for (int number = 0; number < topic.partitions() && !topic.name().equals(notOf); number++) {
        Split split = split(topic.name(), number);
        long heardAt = Math.max(split.heardAt, began);
        long longest = split.caughtUpTo > heardAt ? MILLIS_AT_WORK : MILLIS_WITH_BACKLOG;
        slowest = now - heardAt <= longest ? Math.min(slowest, split.reached) : slowest;
      }
    }
    return slowest;
  }

  private void hearPartition(int partition, StoredMark mark, long now) {
    Split split = split(mark.getFeed(), partition);
    split.reached = Math.max(split.reached, mark.getReached());
    split.hearings++;
    split.heardAt = now;
    stirred = true;
    silence = 0;
  }

  private void takeNote(TimedStep.Input input, long now, long spacing) {
    if (stirred && (notes.isEmpty() || now - notes.getLast().at >= spacing)) {
      if (notes.size() == MOST_NOTES) {
        notes.removeLast();
      }
      List<Sighting> seen =
          partitions(input).stream()
              .map(split -> new Sighting(split, split.reached, split.hearings))
              .toList();
      notes.add(new Note(now, seen, lastTime));
      stirred = false;
      silentSince = now;
    }
  }

  private static long slowestNotIdle(Note note) {
    return note.splits.stream()
        .filter(Sighting::isHeardSince)
        .mapToLong(Sighting::reached)
        .min()
        .orElseGet(
            () ->
                note.splits.stream().mapToLong(Sighting::reached).reduce(note.lastTime, Math::max));
  }

  private List<Split> partitions(TimedStep.Input input) {
    List<Split> all = new ArrayList<>();
    for (SourceTopic topic : input.topics()) {
      for (int partition = 0; partition < topic.partitions(); partition++) {
        all.add(split(topic.name(), partition));
      }
    }
    return all;
  }

  private Split split(String feed, int partition) {
    List<Split> splits = feeds.computeIfAbsent(feed, first -> new ArrayList<>());
    while (splits.size() <= partition) {
      splits.add(new Split());
    }
    return splits.get(partition);
  }
}
