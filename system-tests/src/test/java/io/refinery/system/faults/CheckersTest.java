package io.refinery.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.refinery.system.faults.PaymentAudit.Row;
import io.refinery.system.faults.WindowAudit.Figures;
import io.refinery.system.faults.WindowAudit.Window;
import io.refinery.system.harness.Findings;
import io.refinery.system.harness.RecordId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The checkers of the fault and upgrade tests can fail: each is given output that is spoilt. */
class CheckersTest {
  private static final int[] SENT = {300};
  private static final Window FIRST = new Window(0, 0);

  private final List<Row> rows = rightRows();
  private final Map<Window, Figures> windows = WindowAudit.answer(SENT);
  private final WindowAudit audit = new WindowAudit();

  @Test
  void rightOutputPasses() {
    assertThat(checkRows().lines()).isEmpty();
    assertThat(checkWindows()).isEmpty();
  }

  @Test
  void aDuplicateIsFoundAndNamed() {
    rows.add(rows.get(1));

    assertThat(checkRows().lines()).containsExactly("1 doubled, such as [0/1]");
  }

  @Test
  void aLossIsFoundInTheRecordsAndInTheNextTotal() {
    rows.remove(1);

    assertThat(checkRows().counts())
        .containsOnly(entry("lost", 1L), entry("with wrong figures", 1L));
  }

  @Test
  void aSwapIsFound() {
    Collections.swap(rows, 0, 1);

    assertThat(checkRows().counts()).containsOnly(entry("reordered", 1L));
  }

  @Test
  void anAbortedAndAFilteredRecordAreFound() {
    rows.add(Row.of(0, -1, 0, 0, 0, 1, 1, 0));
    rows.add(Row.of(0, 3, 0, 0, 0, 1, 1, 0));

    assertThat(checkRows().counts()).containsOnly(entry("aborted", 1L), entry("stray", 1L));
  }

  @Test
  void aVersionThatGoesBackOrOutlastsItsPromiseIsFound() {
    PaymentAudit target = new PaymentAudit();
    target.promise(new int[] {2}, 2);
    target.see(rows.get(0), 2);
    target.see(rows.get(1), 1);
    target.see(rows.get(2), 1);

    assertThat(target.records.findings.counts())
        .containsOnly(entry("of an older version", 1L), entry("of a replaced version", 1L));
  }

  @Test
  void theAnswerForAWindowIsThatOfItsSales() {
    // The sales 0, 7, ... 98, whose amounts are 1 + 7919 n mod 9973.
    long total = IntStream.rangeClosed(0, 14).mapToLong(n -> 1 + 7L * n * 7_919L % 9_973).sum();

    assertThat(windows).hasSize(21).containsEntry(FIRST, new Figures(15, total));
  }

  @Test
  void aWrongWindowIsFound() {
    windows.merge(FIRST, new Figures(0, 1), Figures::plus);

    assertThat(checkWindows()).containsOnly(entry("with wrong figures", 1L));
  }

  @Test
  void aLostADoubledAndAStrayWindowAreFound() {
    audit.see(FIRST, 0, windows.get(FIRST));
    windows.put(new Window(0, 9), windows.remove(new Window(0, 1)));

    assertThat(checkWindows())
        .containsOnly(entry("doubled", 1L), entry("lost", 1L), entry("stray", 1L));
  }

  @Test
  void aCorrectionStandsForItsWindow() {
    audit.see(FIRST, 0, new Figures(1, 1));
    audit.see(FIRST, 1, windows.remove(FIRST));

    assertThat(checkWindows()).isEmpty();
  }

  private Findings checkRows() {
    PaymentAudit target = new PaymentAudit();
    rows.forEach(target::see);
    return target.records.finish(SENT, id -> false);
  }

  private Map<String, Long> checkWindows() {
    windows.forEach((window, figures) -> audit.see(window, 0, figures));
    return audit.finish(SENT).counts();
  }

  /** The replayed payments come last. */
  private static List<Row> rightRows() {
    List<Row> right = new ArrayList<>();
    Map<Integer, Figures> accounts = new HashMap<>();
    for (Payment.Fate fate : List.of(Payment.Fate.OUT, Payment.Fate.REPLAYED)) {
      for (int seq = 0; seq < SENT[0]; seq++) {
        RecordId id = new RecordId(0, seq);
        if (Payment.fate(id) == fate) {
          long amount = Payment.amount(id);
          Figures now = accounts.merge(Payment.account(id), new Figures(1, amount), Figures::plus);
          right.add(new Row(id, amount, now.sales(), now.total(), 1, 1, 0));
        }
      }
    }
    return right;
  }
}
