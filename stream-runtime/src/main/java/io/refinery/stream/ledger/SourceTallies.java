package io.refinery.stream.ledger;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredSourceCounts;
import java.util.HashMap;
import java.util.Map;

/** One task's counts of records, in total and for each source. */
final class SourceTallies {
  private final Tally total;
  private final Map<String, Tally> named = new HashMap<>();

  private static final class Tally {
    long read;
    long out;
    long filtered;
    long rejected;
    long missed;

    Tally(StoredSourceCounts saved) {
      read = saved.getRead();
      out = saved.getOut();
      filtered = saved.getFiltered();
      rejected = saved.getRejected();
      missed = saved.getMissed();
    }

    void add(Count count, long change) {
      switch (count) {
        case READ -> read += change;
        case OUT -> out += change;
        case FILTERED -> filtered += change;
        case REJECTED -> rejected += change;
        case MISSED -> missed += change;
      }
    }
  }

  enum Count {
    READ,
    OUT,
    FILTERED,
    REJECTED,
    MISSED
  }

  SourceTallies(StoredPosition saved) {
    total =
        new Tally(
            new StoredSourceCounts(
                saved.getRead(),
                saved.getOut(),
                saved.getFiltered(),
                saved.getRejected(),
                saved.getMissed()));
    saved.getSources().forEach((source, counts) -> named.put(source, new Tally(counts)));
  }

  long read() {
    return total.read;
  }

  /** The lone source has what the named ones leave of the total, so most flows store no more. */
  void add(String source, Count count, long change) {
    total.add(count, change);
    if (!source.equals(Flow.LONE_SOURCE)) {
      named
          .computeIfAbsent(source, first -> new Tally(new StoredSourceCounts()))
          .add(count, change);
    }
  }

  void save(StoredPosition.Builder position) {
    Map<String, StoredSourceCounts> sources = new HashMap<>();
    named.forEach(
        (source, own) ->
            sources.put(
                source,
                new StoredSourceCounts(own.read, own.out, own.filtered, own.rejected, own.missed)));
    position
        .setRead(total.read)
        .setOut(total.out)
        .setFiltered(total.filtered)
        .setRejected(total.rejected)
        .setMissed(total.missed)
        .setSources(sources);
  }
}
