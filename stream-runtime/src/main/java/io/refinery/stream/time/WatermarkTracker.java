package io.refinery.stream.time;

import io.refinery.contracts.stored.stream.StoredMark;
import io.refinery.contracts.stored.stream.StoredWindowClock;
import io.refinery.contracts.stored.stream.StoredWindowReach;
import io.refinery.engine.step.WindowAction;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How far time has come for one windowed step in one task: as far as the slowest source partition.
 *
 * <p>A partition cannot be passed over just because nothing is heard of it, as its rows may wait in
 * the source. So the clock takes a note of all marks, and comes back to it once the flow has caught
 * up with a later moment. The partitions that brought nothing in between were idle, and time goes
 * on to what the note says of the others. Rows that came after the note close nothing by it.
 *
 * <p>A mark is what most of a partition's latest records agree on. Once all partitions are idle,
 * the record that was sent last is believed as well, since none has come to gainsay it.
 */
public final class WatermarkTracker {
  static final long NEVER = Long.MIN_VALUE;
  private static final long FOR_GOOD = Long.MAX_VALUE;
  private static final int MOST_NOTES = 64;
  private static final long MILLIS_BETWEEN_NOTES = 1_000;

  /** A place is a time in milliseconds, and these bits to count the rows of one millisecond. */
  private static final int PLACE_BITS = 20;

  private static final long LATEST_PLACED = 1L << (Long.SIZE - 2 - PLACE_BITS);

  /**
   * For each partition: the time that its rows have reached, and the place of its last row here.
   */
  private long[] marks;

  private long[] places;
  private long closed;
  private int version;

  /** The time of the record that was sent last, its timestamp and its partition. */
  private long lastTime = NEVER;

  private long lastSent = NEVER;
  private int lastPartition;

  /** The latest time among the rows that were counted here, strays too. */
  private long latest;

  private long flushed = NEVER;
  private long forgotten;

  // A restart forgets these, and so only waits longer.
  private long[] hearings;
  private final Deque<Note> notes = new ArrayDeque<>();
  private boolean stirred = true;
  private long silentSince;
  private long reachedByNotes = NEVER;
  private long flushing = NEVER;
  private boolean reopened;
  private boolean atRest;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Note(long at, long[] marks, long[] hearings, long lastTime) {}

  /** Earlier versions may have written windows that a step begun in this one knows nothing of. */
  public WatermarkTracker(int version) {
    this(new StoredWindowClock(List.of(), List.of(), NEVER, 0, null));
    forgotten = version > 1 ? FOR_GOOD : NEVER;
  }

  public WatermarkTracker(StoredWindowClock stored) {
    marks = stored.getMarks().stream().mapToLong(Long::longValue).toArray();
    places = stored.getPlaces().stream().mapToLong(Long::longValue).toArray();
    hearings = new long[marks.length];
    closed = stored.getClosed();
    version = stored.getVersion();
    StoredWindowReach reach = stored.getReach();
    latest = reach == null ? Arrays.stream(marks).max().orElse(NEVER) : reach.getLatest();
    forgotten = reach == null ? closed : reach.getForgotten();
    if (reach != null) {
      lastTime = reach.getLastTime();
      lastSent = reach.getLastSent();
      lastPartition = reach.getLastPartition();
      flushed = reach.getFlushed();
    }
  }

  public StoredWindowClock stored() {
    return new StoredWindowClock(
        Arrays.stream(marks).boxed().toList(),
        Arrays.stream(places).boxed().toList(),
        closed,
        version,
        new StoredWindowReach(lastTime, lastSent, lastPartition, latest, flushed, forgotten));
  }

  /** The windows that end at this time or before have closed. */
  public long closed() {
    return closed;
  }

  /** The windows that end at this time or before are to be written. */
  public long due() {
    return Math.max(closed, flushing);
  }

  /** A quiet topic has had the windows of stray rows written up to here, without closing others. */
  public long flushed() {
    return flushed;
  }

  /** Written windows that end at this time or before may not be kept. */
  public long forgotten() {
    return forgotten;
  }

  public void forget(long end) {
    forgotten = Math.max(forgotten, end);
  }

  /** Whether reminders may have been set, since the last call, for times that were due before. */
  public boolean takeReopened() {
    boolean was = reopened;
    reopened = false;
    return was;
  }

  public boolean isReopened() {
    return reopened;
  }

  public void counted(long time, boolean late) {
    latest = Math.max(latest, time);
    reopened |= late;
  }

  /** The newest version that is known to have the step. */
  public int version() {
    return version;
  }

  /** Whether nothing is left to close until more rows come. */
  public boolean isAtRest() {
    return atRest;
  }

  /** Hears the mark that follows a partition's rows, and has the time of their last. */
  public void hearLast(int partition, StoredMark mark) {
    hear(partition, mark);
    boolean isLater =
        mark.getSent() == lastSent ? mark.getTime() > lastTime : mark.getSent() > lastSent;
    if (isLater || partition == lastPartition) {
      lastTime = mark.getTime();
      lastSent = mark.getSent();
      lastPartition = partition;
    }
  }

  public void hear(int partition, StoredMark mark) {
    include(partition);
    marks[partition] = Math.max(marks[partition], WatermarkGenerator.reached(mark));
    reopened |= flushing != NEVER;
    flushing = NEVER;
    hearings[partition]++;
    version = Math.max(version, mark.getVersion());
    stirred = true;
    atRest = false;
  }

  /** Keeps a partition's rows in their order, and sets those of different ones by their times. */
  public long place(int partition, long time) {
    include(partition);
    long own = Math.max(-LATEST_PLACED, Math.min(time, LATEST_PLACED)) << PLACE_BITS;
    places[partition] = Math.max(places[partition] + 1, own);
    return places[partition];
  }

  /** Closes what all of the source's partitions have passed. */
  public void followSlowest(WindowAction step, int partitions, long now) {
    include(partitions - 1);
    long slowest = FOR_GOOD;
    for (int partition = 0; partition < partitions; partition++) {
      slowest = Math.min(slowest, marks[partition]);
    }
    closeBy(Math.max(slowest, reachedByNotes), step, now, FOR_GOOD);
  }

  /** As {@link #followSlowest}, and deals with idle partitions and a quiet topic. */
  public void tick(WindowAction step, int inVersion, int partitions, long now, long caughtUpTo) {
    version = inVersion;
    include(partitions - 1);
    long idle = step.patience().idle().toMillis();
    takeNote(now, Math.max(MILLIS_BETWEEN_NOTES, idle / (MOST_NOTES / 2)));
    while (!notes.isEmpty() && caughtUpTo - notes.getFirst().at > idle) {
      reachedByNotes = Math.max(reachedByNotes, slowestNotIdle(notes.removeFirst(), partitions));
    }
    followSlowest(step, partitions, now);
    long grace = step.patience().grace().toMillis();
    long newest = Arrays.stream(marks).reduce(lastTime, Math::max);
    newest = latest > newest && latest - grace <= newest ? latest : newest;
    long silence = stirred ? 0 : caughtUpTo - silentSince;
    boolean isQuiet = silence > step.patience().quiet().toMillis();
    if (newest != NEVER && isQuiet) {
      closeBy(newest + silence, step, now, step.lastEnd(newest));
    }
    if (latest > newest && isQuiet) {
      flushing = Math.min(Math.min(latest + silence, now) - grace, step.lastEnd(latest));
      flushed = Math.max(flushed, flushing);
    }
    atRest =
        (newest == NEVER || closed >= step.lastEnd(newest))
            && (latest == NEVER || due() >= step.lastEnd(latest));
  }

  public void closeAll() {
    closed = FOR_GOOD;
  }

  public boolean hasClosedAll() {
    return closed == FOR_GOOD;
  }

  private void takeNote(long now, long spacing) {
    if (stirred && (notes.isEmpty() || now - notes.getLast().at >= spacing)) {
      if (notes.size() == MOST_NOTES) {
        notes.removeLast();
      }
      notes.add(new Note(now, marks.clone(), hearings.clone(), lastTime));
      stirred = false;
      silentSince = now;
    }
  }

  private long slowestNotIdle(Note note, int partitions) {
    return IntStream.range(0, partitions)
        .filter(partition -> hearings[partition] != note.hearings[partition])
        .mapToLong(partition -> note.marks[partition])
        .min()
        .orElseGet(() -> Arrays.stream(note.marks).reduce(note.lastTime, Math::max));
  }

  /** Time never runs ahead of the clock, so a row from a fast clock closes nothing early. */
  private void closeBy(long time, WindowAction step, long now, long atMost) {
    if (time != NEVER) {
      long ended = Math.min(time, now) - step.patience().grace().toMillis();
      closed = Math.max(closed, Math.min(ended, atMost));
      forgotten = forgotten == FOR_GOOD ? step.lastEnd(time) : forgotten;
    }
  }

  private void include(int partition) {
    int known = marks.length;
    if (partition >= known) {
      marks = Arrays.copyOf(marks, partition + 1);
      places = Arrays.copyOf(places, partition + 1);
      hearings = Arrays.copyOf(hearings, partition + 1);
      Arrays.fill(marks, known, marks.length, NEVER);
      Arrays.fill(places, known, places.length, NEVER);
    }
  }
}
