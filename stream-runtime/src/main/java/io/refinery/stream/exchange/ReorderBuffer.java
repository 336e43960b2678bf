package io.refinery.stream.exchange;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.stored.stream.StoredLine;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.stream.record.RecordLimits;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a source partition's rows in order while keyed steps work on them in other tasks.
 *
 * <p>There is one line for each keyed stage of each version that has rows away. A row takes a
 * ticket in its stage's line, travels, and leaves the line when it is back and all before it have
 * left. Lines are sorted by version and stage, and no row passes a line that has rows in it without
 * queueing there too. So rows reach each keyed stage, and their end, in the order they came in.
 */
public final class ReorderBuffer {
  /** Where rows go from here. */
  public interface Exits {
    /** The row must meet its key's state, and then come back. */
    void ship(ShuffleMessage message, RowResult.Waiting waiting);

    /** It is this row's turn to be written, counted or rejected. */
    void end(InFlightRow inFlight);
  }

  private static final long ENTRANCE = -1;

  /** A long queue leaves a little at a time, or its transaction would time out. */
  private static final int RELEASED_AT_ONCE = 2_000;

  private final KeyValueStore store;
  private final RecordLimits limits;
  private final Exits exits;
  private final NavigableMap<Long, Line> reorderBuffer = new TreeMap<>();

  /** Most rows wait only a moment, so they go to the store only if a commit finds them here. */
  private final Map<Place, ShuffleMessage> unsaved = new HashMap<>();

  /** They are stored in batches, each under the place of its first row. */
  private final Set<Place> batches = new HashSet<>();

  private record Place(long line, long ticket, int piece) {
    static final Comparator<Place> ORDER =
        Comparator.comparingLong(Place::line)
            .thenComparingLong(Place::ticket)
            .thenComparingInt(Place::piece);

    static Place of(ShuffleMessage message) {
      return new Place(message.line(), message.ticket(), message.piece());
    }

    byte[] key() {
      return ByteBuffer.allocate(20).putLong(line).putLong(ticket).putInt(piece).array();
    }
  }

  private static final class Line {
    final long id;
    long issued;
    long released;
    int piece;
    boolean headIsAway;

    /** Only the store knows which of these tickets begin a batch. */
    long issuedBeforeStart;

    Line(long id) {
      this.id = id;
    }

    Place head() {
      return new Place(id, released, piece);
    }
  }

  public ReorderBuffer(TaskState state, RecordLimits limits, Exits exits) {
    this.limits = limits;
    store = state.of(StateName.REORDERED_ROWS);
    state.onSave(this::save);
    this.exits = exits;
    for (StoredLine stored : state.saved().getLines()) {
      Line line = new Line(stored.getId());
      line.issued = stored.getIssued();
      line.issuedBeforeStart = line.issued;
      line.released = stored.getReleased();
      line.piece = stored.getPiece();
      reorderBuffer.put(line.id, line);
    }
  }

  /** The version whose rows are in a line. */
  public static int versionOf(StoredLine line) {
    return (int) (line.getId() >> Integer.SIZE);
  }

  /** Takes a row of the partition's next record. */
  public void enter(InFlightRow inFlight) {
    advance(inFlight, ENTRANCE);
  }

  public void takeBack(ShuffleMessage message) {
    Line line = requireNonNull(reorderBuffer.get(message.line()));
    if (message.ticket() == line.released && message.piece() == line.piece) {
      line.headIsAway = false;
      leave(line, message);
    } else {
      unsaved.put(Place.of(message), message);
    }
    release(line);
  }

  /** The rows in all lines. */
  public long length() {
    return reorderBuffer.values().stream().mapToLong(line -> line.issued - line.released).sum();
  }

  /** Whether {@link #release()} may have something to do. */
  public boolean mayRelease() {
    return !reorderBuffer.isEmpty()
        && reorderBuffer.values().stream().anyMatch(line -> !line.headIsAway);
  }

  public void release() {
    List.copyOf(reorderBuffer.values()).forEach(this::release);
  }

  private void save(StoredPosition.Builder position) {
    saveRows();
    position.setLines(
        reorderBuffer.values().stream()
            .map(line -> new StoredLine(line.id, line.issued, line.released, line.piece))
            .toList());
  }

  private void saveRows() {
    List<Place> places = unsaved.keySet().stream().sorted(Place.ORDER).toList();
    MessageBatch batch = new MessageBatch();
    Place first = null;
    for (Place place : places) {
      byte[] message = requireNonNull(unsaved.remove(place)).encode();
      if (first != null && (first.line != place.line || !batch.hasRoomFor(message))) {
        store(first, batch);
      }
      first = batch.isEmpty() ? place : first;
      batch.add(message);
    }
    if (first != null) {
      store(first, batch);
    }
  }

  private void store(Place first, MessageBatch batch) {
    store.put(first.key(), batch.take());
    batches.add(first);
  }

  private void advance(InFlightRow inFlight, long after) {
    Map.Entry<Long, Line> next = reorderBuffer.higherEntry(after);
    if (next == null && !(inFlight.result() instanceof RowResult.Waiting)) {
      exits.end(inFlight);
      return;
    }
    InFlightRow fit = inFlight.fitForTravel(limits);
    if (fit.result() instanceof RowResult.Waiting waiting) {
      long own = (long) fit.version() << Integer.SIZE | waiting.stage();
      if (next == null || own <= next.getKey()) {
        Line line = reorderBuffer.computeIfAbsent(own, Line::new);
        line.headIsAway |= line.issued == 0;
        exits.ship(new ShuffleMessage(own, line.issued++, 0, true, false, fit), waiting);
        return;
      }
    }
    if (next == null) {
      exits.end(fit);
    } else {
      Line line = next.getValue();
      takeBack(new ShuffleMessage(line.id, line.issued++, 0, true, true, fit));
    }
  }

  private void release(Line line) {
    for (int n = 0; n < RELEASED_AT_ONCE && !line.headIsAway && line.released < line.issued; n++) {
      ShuffleMessage head = removeHead(line);
      if (head == null) {
        line.headIsAway = true;
        return;
      }
      leave(line, head);
    }
  }

  private void leave(Line line, ShuffleMessage head) {
    line.piece = head.lastPiece() ? 0 : line.piece + 1;
    if (head.lastPiece() && ++line.released == line.issued) {
      reorderBuffer.remove(line.id);
    }
    advance(head.inFlight(), line.id);
  }

  private @Nullable ShuffleMessage removeHead(Line line) {
    Place head = line.head();
    ShuffleMessage message = unsaved.remove(head);
    if (message != null || !(batches.remove(head) || head.ticket < line.issuedBeforeStart)) {
      return message;
    }
    byte[] batch = store.get(head.key());
    if (batch != null) {
      store.put(head.key(), null);
      MessageBatch.decode(batch).forEach(each -> unsaved.put(Place.of(each), each));
    }
    return unsaved.remove(head);
  }
}
