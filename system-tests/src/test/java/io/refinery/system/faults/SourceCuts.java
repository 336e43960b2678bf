package io.refinery.system.faults;

import io.refinery.system.faults.Payment.Fate;
import io.refinery.system.harness.Audit;
import io.refinery.system.harness.Feed;
import io.refinery.system.harness.RecordId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The moments at which the source lost all that it held, by expiry or deletion. What the flow had
 * not read by then is gone, and must be in its count of missed records.
 */
final class SourceCuts {
  /** How many payments each partition had been given, and the offset at which it ended. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Cut(int[] sent, long[] ends, boolean deleted) {}

  /**
   * The payments of one partition that went with a cut. Where the flow stood among filtered records
   * and markers cannot be seen from outside, so the offsets that it missed are a range.
   */
  record Gap(int part, int from, int to, long leastMissed, long mostMissed) {
    boolean holds(RecordId id) {
      return id.part() == part && id.seq() >= from && id.seq() < to;
    }

    /** A filtered payment leaves no trace, so the first may yet have been read. */
    boolean beginsInDoubt() {
      return from < to && Payment.fate(new RecordId(part, from)) == Fate.FILTERED;
    }
  }

  private static final Cut BEGINNING =
      new Cut(new int[Feed.MOST_PARTITIONS], new long[Feed.MOST_PARTITIONS], true);

  private final List<Cut> cuts = new ArrayList<>(List.of(BEGINNING));

  void add(int[] sent, long[] ends, boolean deleted) {
    int all = Feed.MOST_PARTITIONS;
    cuts.add(new Cut(Arrays.copyOf(sent, all), Arrays.copyOf(ends, all), deleted));
  }

  /** How many payments each partition had been given when the present topic was made. */
  int[] beforePresentTopic() {
    return cuts.stream()
        .filter(Cut::deleted)
        .reduce((earlier, later) -> later)
        .orElseThrow()
        .sent();
  }

  /** Only a run of payments that no place has, and that reaches up to a cut, went with it. */
  List<Gap> gaps(Feed feed, Audit... places) {
    List<Gap> gaps = new ArrayList<>();
    for (int n = 1; n < cuts.size(); n++) {
      for (int part = 0; part < Feed.MOST_PARTITIONS; part++) {
        Cut before = cuts.get(n - 1);
        int first = before.sent()[part];
        int to = cuts.get(n).sent()[part];
        long end = cuts.get(n).ends()[part];
        int from = first;
        for (Audit place : places) {
          from = Math.max(from, place.reachedBelow(part, to));
        }
        long start = before.deleted() ? 0 : before.ends()[part];
        long earliest = from == first ? start : feed.offsetOf(new RecordId(part, from - 1)) + 1;
        int unread = Payment.fate(new RecordId(part, from)) == Fate.FILTERED ? from + 1 : from;
        long latest = unread < to ? feed.offsetOf(new RecordId(part, unread)) : end;
        gaps.add(new Gap(part, from, to, end - latest, end - earliest));
      }
    }
    return gaps;
  }
}
