package io.refinery.system.faults;

import io.refinery.system.harness.Audit;
import io.refinery.system.harness.Feed;
import io.refinery.system.harness.RecordId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checks the refined payments of one target: each once and in order, and each row's figures. */
final class PaymentAudit {
  static final List<String> COLUMNS =
      List.of("part", "seq", "amount", "nth", "balance", "rules", "edition", "torn");

  record Row(
      RecordId id, long amount, long nth, long balance, long rules, long edition, long torn) {
    /** Takes the numbers of {@link #COLUMNS}. */
    static Row of(long... cells) {
      RecordId id = new RecordId((int) cells[0], (int) cells[1]);
      return new Row(id, cells[2], cells[3], cells[4], cells[5], cells[6], cells[7]);
    }
  }

  /** Publishing had returned before the payments from these places on were sent. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Promise(int[] from, int version) {}

  final Audit records = new Audit(id -> Payment.fate(id).inTargets);
  private final Row[] lastOfAccount = new Row[Feed.MOST_PARTITIONS * Payment.ACCOUNTS_IN_PARTITION];
  private final BitSet interrupted = new BitSet();
  private final int[] versions = new int[Feed.MOST_PARTITIONS];
  private final Map<Integer, Set<Long>> rulesOfVersions = new TreeMap<>();
  private final List<Promise> promises = new ArrayList<>();
  private long newestEdition;
  private long rows;
  private long amounts;

  /** A row's running figures must follow from its account's last, so no state was lost either. */
  synchronized void see(Row row) {
    if (!records.see(row.id())) {
      return;
    }
    int account = Payment.account(row.id());
    Row before = lastOfAccount[account];
    boolean follows =
        row.nth() == (before == null ? 0 : before.nth()) + 1
            && row.balance() == (before == null ? 0 : before.balance()) + row.amount();
    if (row.amount() != Payment.amount(row.id()) || !(follows || interrupted.get(account))) {
      records.findings.add("with wrong figures", row + " after " + before);
    }
    if (row.torn() != 0) {
      records.findings.add("of mixed versions", row);
    }
    interrupted.clear(account);
    lastOfAccount[account] = row;
    newestEdition = Math.max(newestEdition, row.edition());
    rows++;
    amounts += row.amount();
  }

  /** The same, for a row that says which version of the flow made it. */
  synchronized void see(Row row, int version) {
    see(row);
    int part = row.id().part();
    if (version < versions[part]) {
      records.findings.add("of an older version", row.id() + " of version " + version);
    }
    for (int i = promises.size() - 1; i >= 0 && version < promises.get(i).version(); i--) {
      if (row.id().seq() >= promises.get(i).from()[part]) {
        records.findings.add("of a replaced version", row.id() + " of version " + version);
        break;
      }
    }
    versions[part] = version;
    rulesOfVersions.computeIfAbsent(version, none -> new TreeSet<>()).add(row.rules());
  }

  /** No payment from these places on may get an earlier version. */
  synchronized void promise(int[] from, int version) {
    promises.add(new Promise(Arrays.copyOf(from, Feed.MOST_PARTITIONS), version));
  }

  /** The target was deleted, perhaps with some rows that nobody had seen. */
  synchronized void beginAgain() {
    interrupted.set(0, lastOfAccount.length);
    rows = 0;
    amounts = 0;
  }

  /** The number of the rows that the target holds, and the sum of their amounts. */
  synchronized List<Long> held() {
    return List.of(rows, amounts);
  }

  synchronized Map<Integer, Set<Long>> rulesOfVersions() {
    return new TreeMap<>(rulesOfVersions);
  }

  synchronized boolean hasSeen(int version, int edition) {
    return rulesOfVersions.containsKey(version) && newestEdition == edition;
  }
}
