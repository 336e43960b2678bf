import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Follows what arrives in one place, which should be every payment of one fate, once, in order. */
final class Audit {
  /** The numbers of a refined row, in the order of its columns. */
  record Row(
      Payment payment, long amount, long nth, long balance, long rules, long edition, long torn) {
    static final int COLUMNS = 8;

    static Row of(long[] cells) {
      Payment payment = new Payment((int) cells[0], (int) cells[1]);
      return new Row(payment, cells[2], cells[3], cells[4], cells[5], cells[6], cells[7]);
    }
  }

  /** Publishing had returned before the payments from these places on were sent. */
  private record Promise(int[] from, int version) {}

  private final Payment.Fate fate;
  private final BitSet[] seen =
      Stream.generate(BitSet::new).limit(Payment.MOST_PARTITIONS).toArray(BitSet[]::new);
  private final Row[] lastOfAccount =
      new Row[Payment.MOST_PARTITIONS * Payment.ACCOUNTS_IN_PARTITION];
  private final BitSet interrupted = new BitSet();
  private final int[] versions = new int[Payment.MOST_PARTITIONS];
  private final Map<Integer, Set<Long>> rulesOfVersions = new TreeMap<>();
  private final List<Promise> promises = new ArrayList<>();
  private final Map<String, Long> faults = new TreeMap<>();
  private long newestEdition;
  private long rows;
  private long amounts;

  Audit(Payment.Fate fate) {
    this.fate = fate;
  }

  /** Says whether this is the payment's first time. */
  synchronized boolean see(Payment payment) {
    BitSet earlier = seen[payment.part()];
    if (payment.seq() < 0) {
      note("aborted");
    } else if (payment.fate() != fate) {
      note("stray");
    } else if (earlier.get(payment.seq())) {
      note("doubled");
    } else {
      if (payment.seq() < earlier.length()) {
        note("reordered");
      }
      earlier.set(payment.seq());
      return true;
    }
    return false;
  }

  /** A row's running figures must follow from its account's last, so no state was lost either. */
  synchronized void see(Row row) {
    Payment payment = row.payment();
    if (!see(payment)) {
      return;
    }
    Row before = lastOfAccount[payment.account()];
    boolean follows =
        row.nth() == (before == null ? 0 : before.nth()) + 1
            && row.balance() == (before == null ? 0 : before.balance()) + payment.amount();
    if (row.amount() != payment.amount() || !(follows || interrupted.get(payment.account()))) {
      note("with wrong figures");
    }
    if (row.torn() != 0) {
      note("of mixed versions");
    }
    interrupted.clear(payment.account());
    lastOfAccount[payment.account()] = row;
    newestEdition = Math.max(newestEdition, row.edition());
    rows++;
    amounts += row.amount();
  }

  /** The same, for a row that says which version of the flow made it. */
  synchronized void see(Row row, int version) {
    see(row);
    int part = row.payment().part();
    if (version < versions[part]) {
      note("of an older version");
    }
    for (Promise promise : promises) {
      if (version < promise.version() && row.payment().seq() >= promise.from()[part]) {
        note("of a version that had been replaced");
      }
    }
    versions[part] = version;
    rulesOfVersions.computeIfAbsent(version, none -> new TreeSet<>()).add(row.rules());
  }

  synchronized void promise(int[] from, int version) {
    promises.add(new Promise(from, version));
  }

  /** The place was deleted, perhaps with some rows that nobody had seen. */
  synchronized void beginAgain() {
    interrupted.set(0, lastOfAccount.length);
    rows = 0;
    amounts = 0;
  }

  /** The number of the rows that the place holds, and the sum of their amounts. */
  synchronized List<Long> held() {
    return List.of(rows, amounts);
  }

  synchronized Map<Integer, Set<Long>> rulesOfVersions() {
    return new TreeMap<>(rulesOfVersions);
  }

  synchronized void note(String fault) {
    faults.merge(fault, 1L, Long::sum);
  }

  /** For each partition, the place after the furthest payment. */
  synchronized int[] reached() {
    return Stream.of(seen).mapToInt(BitSet::length).toArray();
  }

  /** The place after a partition's furthest payment below this one. */
  synchronized int reachedBelow(int part, int seq) {
    return seen[part].previousSetBit(seq - 1) + 1;
  }

  synchronized Map<String, Long> newest() {
    long version = Arrays.stream(versions).max().orElse(0);
    return Map.of("version", version, "edition", newestEdition);
  }

  /** How many records there are of each kind of fault, given those fed and those that may lack. */
  synchronized Map<String, Long> faults(int[] fed, Predicate<Payment> explained) {
    Map<String, Long> all = new TreeMap<>(faults);
    for (int part = 0; part < fed.length; part++) {
      for (int seq = 0; seq < fed[part]; seq++) {
        Payment payment = new Payment(part, seq);
        if (payment.fate() == fate && !seen[part].get(seq) && !explained.test(payment)) {
          all.merge("lost", 1L, Long::sum);
        }
      }
    }
    return all;
  }
}
