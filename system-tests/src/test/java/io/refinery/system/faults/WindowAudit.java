package io.refinery.system.faults;

import io.refinery.system.harness.Findings;
import io.refinery.system.harness.RecordId;
import java.util.HashMap;
import java.util.Map;

/** Checks that each window of sales is written once, and that its last correction is right. */
final class WindowAudit {
  /** A shop's window, by its number since the first sale. */
  record Window(int shop, int number) {
    static Window of(RecordId sale) {
      return new Window(Sale.shop(sale), Sale.moment(sale) / Sale.IN_WINDOW);
    }
  }

  record Figures(long sales, long total) {
    Figures plus(Figures more) {
      return new Figures(sales + more.sales, total + more.total);
    }
  }

  private record Written(int revision, Figures figures) {}

  private final Findings findings = new Findings();
  private final Map<Window, Written> written = new HashMap<>();
  private final Map<Window, Figures> leftOut = new HashMap<>();
  private int furthest = -1;
  private long corrections;

  /** The figures of every window, given how many sales each partition had. */
  static Map<Window, Figures> answer(int[] committed) {
    Map<Window, Figures> answer = new HashMap<>();
    for (int part = 0; part < committed.length; part++) {
      for (int seq = 0; seq < committed[part]; seq++) {
        RecordId sale = new RecordId(part, seq);
        answer.merge(Window.of(sale), new Figures(1, Sale.amount(sale)), Figures::plus);
      }
    }
    return answer;
  }

  /** A window's first row has the revision 0. */
  synchronized void see(Window window, int revision, Figures figures) {
    Written now = new Written(revision, figures);
    Written before = written.put(window, now);
    if (before != null && revision <= before.revision()) {
      findings.add("doubled", window + " " + now + " after " + before);
    } else if (revision != (before == null ? 0 : before.revision() + 1)) {
      findings.add("lost before its correction", window + " " + now + " after " + before);
    }
    corrections += revision > 0 ? 1 : 0;
    furthest = Math.max(furthest, window.number());
  }

  /** A sale of this amount is rightly missing from the window. */
  synchronized void leaveOut(Window window, long amount) {
    leftOut.merge(window, new Figures(-1, -amount), Figures::plus);
  }

  synchronized boolean hasClosed(int number) {
    return furthest >= number;
  }

  synchronized Findings finish(int[] committed) {
    Map<Window, Figures> answer = answer(committed);
    leftOut.forEach((window, less) -> answer.merge(window, less, Figures::plus));
    answer.forEach(
        (window, right) -> {
          Written last = written.get(window);
          if (last == null) {
            findings.add("lost", window);
          } else if (!last.figures().equals(right)) {
            findings.add("with wrong figures", window + " " + last + " for " + right);
          }
        });
    written.keySet().stream()
        .filter(window -> !answer.containsKey(window))
        .forEach(window -> findings.add("stray", window));
    return findings;
  }

  @Override
  public synchronized String toString() {
    return "%,d windows, %,d corrections".formatted(written.size(), corrections);
  }
}
