import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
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

  private final Payment.Fate fate;
  private final BitSet[] seen =
      Stream.generate(BitSet::new).limit(Payment.MOST_PARTITIONS).toArray(BitSet[]::new);
  private final Row[] lastOfAccount =
      new Row[Payment.MOST_PARTITIONS * Payment.ACCOUNTS_IN_PARTITION];
  private final long[] rules = new long[Payment.MOST_PARTITIONS];
  private final Map<String, Long> faults = new TreeMap<>();
  private long newestEdition;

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
    if (row.amount() != payment.amount()
        || row.nth() != (before == null ? 0 : before.nth()) + 1
        || row.balance() != (before == null ? 0 : before.balance()) + payment.amount()) {
      note("with wrong figures");
    }
    if (row.torn() != 0) {
      note("of mixed versions");
    }
    if (row.rules() < rules[payment.part()]) {
      note("of an older version");
    }
    lastOfAccount[payment.account()] = row;
    rules[payment.part()] = row.rules();
    newestEdition = Math.max(newestEdition, row.edition());
  }

  synchronized void note(String fault) {
    faults.merge(fault, 1L, Long::sum);
  }

  /** For each partition, the place after the furthest payment. */
  synchronized int[] reached() {
    return Stream.of(seen).mapToInt(BitSet::length).toArray();
  }

  synchronized Map<String, Long> newest() {
    long newestRules = IntStream.range(0, rules.length).mapToLong(p -> rules[p]).max().orElse(0);
    return Map.of("rules", newestRules, "edition", newestEdition);
  }

  /** How many records there are of each kind of fault, given how many were fed. */
  synchronized Map<String, Long> faults(int[] fed) {
    Map<String, Long> all = new TreeMap<>(faults);
    for (int part = 0; part < fed.length; part++) {
      for (int seq = 0; seq < fed[part]; seq++) {
        if (new Payment(part, seq).fate() == fate && !seen[part].get(seq)) {
          all.merge("lost", 1L, Long::sum);
        }
      }
    }
    return all;
  }
}
