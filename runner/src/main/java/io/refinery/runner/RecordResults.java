package io.refinery.runner;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.Tally;
import io.refinery.engine.row.Origin;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts source records by what became of their rows, which may be many and end in any order. It
 * takes two bits for a record, in pages that move to a sorter if even those do not fit.
 */
final class RecordResults {
  private static final int RECORDS_PER_PAGE = 512;
  private static final int BYTES_PER_PAGE = 256;
  private static final int REACHED = 0;
  private static final int REJECTED = RECORDS_PER_PAGE;

  private final Sorter sorted;
  private final Allowance allowance;
  private final Map<Long, BitSet> pages = new HashMap<>();
  private long lastNumber = -1;
  private BitSet last = new BitSet();

  RecordResults(Workspace workspace) {
    sorted = workspace.sorter();
    allowance = workspace.allowance();
  }

  /** A row reached a target or an aggregate. */
  void reached(Origin origin) {
    mark(origin, REACHED);
  }

  void rejected(Origin origin) {
    mark(origin, REJECTED);
  }

  /** A record that was neither rejected in any part nor reached anything was filtered. */
  Counts finish(long in) {
    movePagesToSorter();
    Tally tally = new Tally();
    tally.read(in);
    for (Cursor cursor = sorted.read(); cursor.hasEntry(); ) {
      BitSet page = new BitSet();
      for (byte[] number = cursor.key(); cursor.keyStartsWith(number); cursor.advance()) {
        page.or(BitSet.valueOf(cursor.value()));
      }
      for (int record = 0; record < RECORDS_PER_PAGE; record++) {
        boolean reached = page.get(REACHED + record);
        boolean rejected = page.get(REJECTED + record);
        tally.end(Tally.RecordResult.of(reached, rejected), reached || rejected ? 1 : 0);
      }
    }
    sorted.close();
    tally.end(Tally.RecordResult.FILTERED, tally.counts().pending());
    return tally.counts();
  }

  private void mark(Origin origin, int result) {
    if (!origin.isRecord()) {
      return;
    }
    long number = origin.row() / RECORDS_PER_PAGE;
    if (number != lastNumber) {
      if (!pages.containsKey(number) && !allowance.take(BYTES_PER_PAGE)) {
        movePagesToSorter();
      }
      last = pages.computeIfAbsent(number, absent -> new BitSet(2 * RECORDS_PER_PAGE));
      lastNumber = number;
    }
    last.set(result + (int) (origin.row() % RECORDS_PER_PAGE));
  }

  private void movePagesToSorter() {
    allowance.release();
    pages.forEach((number, page) -> sorted.add(OrderKey.of(number), page.toByteArray()));
    pages.clear();
  }
}
