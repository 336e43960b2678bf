import java.util.List;

/**
 * A moment at which the source lost all that it held, by expiry or deletion. What the flow had not
 * read by then is gone, and must be in its count of missed records.
 *
 * @param fed how many payments each partition had been fed
 * @param ends the offset at which each partition ended
 */
record Cut(int[] fed, long[] ends, boolean deleted) {
  /** The fewest and the most of something. */
  record Range(long least, long most) {
    static final Range NONE = new Range(0, 0);

    Range plus(Range more) {
      return new Range(least + more.least, most + more.most);
    }
  }

  /** The payments of one partition that went with a cut, and the offsets that they stand for. */
  record Gap(int part, int from, int to, Range missed) {
    boolean holds(Payment payment) {
      return payment.part() == part && payment.seq() >= from && payment.seq() < to;
    }

    /** A filtered payment leaves no trace, so the first may yet have been read. */
    boolean beginsInDoubt() {
      return from < to && new Payment(part, from).fate() == Payment.Fate.FILTERED;
    }
  }

  /** Only a run of payments that reaches up to the cut can have gone with it. */
  Gap gap(int part, Cut before, Feeder feeder, List<Audit> places) {
    int first = before == null ? 0 : before.fed[part];
    int from = first;
    for (Audit place : places) {
      from = Math.max(from, place.reachedBelow(part, fed[part]));
    }
    long start = before == null || before.deleted ? 0 : before.ends[part];
    long earliest = from == first ? start : feeder.offsetOf(new Payment(part, from - 1)) + 1;
    int surelyUnread = new Payment(part, from).fate() == Payment.Fate.FILTERED ? from + 1 : from;
    long latest =
        surelyUnread < fed[part] ? feeder.offsetOf(new Payment(part, surelyUnread)) : ends[part];
    return new Gap(part, from, fed[part], new Range(ends[part] - latest, ends[part] - earliest));
  }
}
