package io.refinery.stream.ledger;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.Tally;
import io.refinery.contracts.report.Tally.RecordResult;
import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.contracts.stored.stream.StoredSourceCounts;
import java.util.HashMap;
import java.util.Map;

/**
 * One task's counts of records, for each source. A position has their total, and the lone source
 * has what the named ones leave of that, so most flows store no more.
 */
final class SourceTallies {
  private final Tally lone = new Tally();
  private final Map<String, Tally> named = new HashMap<>();
  private long read;

  SourceTallies(StoredPosition saved) {
    read = saved.getRead();
    add(
        lone,
        new StoredSourceCounts(
            read, saved.getOut(), saved.getFiltered(), saved.getRejected(), saved.getMissed()),
        1);
    saved
        .getSources()
        .forEach(
            (source, counts) -> {
              add(of(source), counts, 1);
              add(lone, counts, -1);
            });
  }

  Tally of(String source) {
    return source.equals(Flow.LONE_SOURCE)
        ? lone
        : named.computeIfAbsent(source, first -> new Tally());
  }

  /** Counts a record in, and gives its number among those of all sources. */
  long admit(String source) {
    of(source).read(1);
    return ++read;
  }

  long read() {
    return read;
  }

  Map<String, Counts> bySource() {
    Map<String, Counts> sources = new HashMap<>();
    named.forEach((source, own) -> sources.put(source, own.counts()));
    if (!lone.counts().equals(Counts.NONE)) {
      sources.put(Flow.LONE_SOURCE, lone.counts());
    }
    return sources;
  }

  void save(StoredPosition.Builder position) {
    Map<String, StoredSourceCounts> sources = new HashMap<>();
    Counts total = lone.counts();
    for (Map.Entry<String, Tally> source : named.entrySet()) {
      Counts own = source.getValue().counts();
      sources.put(
          source.getKey(),
          new StoredSourceCounts(
              own.in(), own.out(), own.filtered(), own.rejected(), own.missed()));
      total = total.plus(own);
    }
    position
        .setRead(total.in())
        .setOut(total.out())
        .setFiltered(total.filtered())
        .setRejected(total.rejected())
        .setMissed(total.missed())
        .setSources(sources);
  }

  private static void add(Tally to, StoredSourceCounts counts, int sign) {
    to.read(sign * counts.getRead());
    to.end(RecordResult.OUT, sign * counts.getOut());
    to.end(RecordResult.FILTERED, sign * counts.getFiltered());
    to.end(RecordResult.REJECTED, sign * counts.getRejected());
    to.miss(sign * counts.getMissed());
  }
}
