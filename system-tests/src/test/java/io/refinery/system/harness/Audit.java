package io.refinery.system.harness;

import java.util.BitSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks that the records of a {@link Feed} reach one place once each, and in order. */
public final class Audit {
  /** How a record should reach the place. */
  public enum Arrival {
    IN_ORDER,
    /** As one does that is replayed. */
    IN_ANY_ORDER,
    PERHAPS,
    NEVER
  }

  public final Findings findings = new Findings();
  private final Function<RecordId, Arrival> expected;
  private final BitSet[] seen =
      Stream.generate(BitSet::new).limit(Feed.MOST_PARTITIONS).toArray(BitSet[]::new);
  private final int[] lastInOrder = new int[Feed.MOST_PARTITIONS];

  public Audit(Function<RecordId, Arrival> expected) {
    this.expected = expected;
  }

  /** Says whether the record belongs here, and has come for the first time. */
  public synchronized boolean see(RecordId id) {
    if (id.seq() < 0) {
      findings.add("aborted", id);
      return false;
    }
    Arrival arrival = expected.apply(id);
    if (arrival == Arrival.NEVER || seen[id.part()].get(id.seq())) {
      findings.add(arrival == Arrival.NEVER ? "stray" : "doubled", id);
      return false;
    }
    if (arrival == Arrival.IN_ORDER && id.seq() < lastInOrder[id.part()]) {
      findings.add("reordered", id + " after " + lastInOrder[id.part()]);
    } else if (arrival == Arrival.IN_ORDER) {
      lastInOrder[id.part()] = id.seq();
    }
    seen[id.part()].set(id.seq());
    return true;
  }

  /** Whether a record of each partition has come from these places or later ones. */
  public synchronized boolean hasReached(int[] places) {
    return IntStream.range(0, places.length).allMatch(part -> seen[part].length() > places[part]);
  }

  /** The place after a partition's furthest record below this one. */
  public synchronized int reachedBelow(int part, int seq) {
    return seen[part].previousSetBit(seq - 1) + 1;
  }

  /** Ends the check, given how many records each partition had, and those that may be absent. */
  public synchronized Findings finish(int[] committed, Predicate<RecordId> excused) {
    for (int part = 0; part < committed.length; part++) {
      BitSet own = seen[part];
      for (int seq = own.nextClearBit(0); seq < committed[part]; seq = own.nextClearBit(seq + 1)) {
        RecordId id = new RecordId(part, seq);
        Arrival arrival = expected.apply(id);
        if (arrival != Arrival.PERHAPS && arrival != Arrival.NEVER && !excused.test(id)) {
          findings.add("lost", id);
        }
      }
      if (own.length() > committed[part]) {
        findings.add("never committed", new RecordId(part, own.length() - 1));
      }
    }
    return findings;
  }
}
