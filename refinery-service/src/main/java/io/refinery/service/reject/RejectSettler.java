package io.refinery.service.reject;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.SettlementReport;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredReceipt;
import io.refinery.contracts.stored.stream.StoredRecord;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.stream.kafka.ledger.FlowLedger;
import io.refinery.stream.ledger.Settled;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a flow's tasks replay or discard chosen rejects, and waits for them. Each task has one small
 * order at a time, so live records go on between orders and no transaction grows long.
 */
final class RejectSettler {
  private static final int ORDER_RECORDS = 2_000;
  private static final int ORDER_BYTES = 1024 * 1024;
  private static final Duration LOOK = Duration.ofMillis(50);
  private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(2);

  /** Long enough for a large dataset to be indexed, or another instance to take over a task. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private record Chosen(StoredChoice choice, long bytes) {}

  private final FlowLedger ledger;
  private final StoredSettlement pattern;
  private final Map<Integer, List<Chosen>> chosen = new TreeMap<>();
  private final Map<Integer, Integer> taken = new HashMap<>();
  private final Map<String, Integer> awaited = new HashMap<>();
  private final Map<String, Long> outcomes = new HashMap<>();
  private long records;
  private @Nullable String obstacle;

  /** A replay uses these versions of the flow and of its datasets, or later ones. */
  RejectSettler(FlowLedger ledger, boolean discard, int version, Map<String, Integer> datasets) {
    this.ledger = ledger;
    pattern = new StoredSettlement("", discard, version, datasets, List.of());
  }

  void choose(StoredReject reject, Corrections.@Nullable Correction correction) {
    StoredRecord record = reject.getSource();
    ByteBuffer value = correction == null ? record.getValue() : correction.value();
    StoredChoice choice =
        new StoredChoice(
            record.getRow(),
            reject.getAttempts(),
            correction == null ? null : value,
            correction != null && correction.asObject());
    chosen
        .computeIfAbsent(record.getPartition(), partition -> new ArrayList<>())
        .add(new Chosen(choice, value == null ? 0 : value.remaining()));
    records++;
  }

  /** Counts records that were asked for, but are not open. */
  void skip(long count) {
    records += count;
    outcomes.merge(Settled.SKIPPED.toString(), count, Long::sum);
  }

  /** The halt says why the flow takes no orders until someone acts, if that is so. */
  SettlementReport carryOut(Supplier<@Nullable String> halt) {
    chosen
        .values()
        .forEach(all -> all.sort(Comparator.comparingLong(each -> each.choice.getRow())));
    chosen.keySet().forEach(this::orderMore);
    Instant progressed = Instant.now();
    Instant checked = progressed;
    while (!awaited.isEmpty()) {
      LockSupport.parkNanos(LOOK.toNanos());
      Instant now = Instant.now();
      for (StoredReceipt receipt : ledger.receipts()) {
        progressed = take(receipt) ? now : progressed;
      }
      if (now.isAfter(checked.plus(BETWEEN_CHECKS)) && !awaited.isEmpty()) {
        checked = now;
        String reason = halt.get();
        if (reason != null || now.isAfter(progressed.plus(PATIENCE))) {
          throw unfinished(reason == null ? obstacle : reason);
        }
      }
    }
    return new SettlementReport(
        records,
        count(Settled.OUT),
        count(Settled.FILTERED),
        count(Settled.SUPERSEDED),
        count(Settled.DISCARDED),
        count(Settled.REJECTED),
        count(Settled.SKIPPED));
  }

  /** Whether the receipt is for one of these orders, and shows progress. */
  private boolean take(StoredReceipt receipt) {
    Integer partition = awaited.remove(receipt.getId());
    if (partition == null) {
      return false;
    }
    receipt.getOutcomes().forEach((outcome, count) -> outcomes.merge(outcome, count, Long::sum));
    obstacle = receipt.getObstacle();
    taken.merge(partition, receipt.getTaken(), Integer::sum);
    orderMore(partition);
    return receipt.getTaken() > 0;
  }

  private void orderMore(int partition) {
    List<Chosen> all = requireNonNull(chosen.get(partition));
    List<StoredChoice> next = new ArrayList<>();
    long bytes = 0;
    for (Chosen each : all.subList(taken.getOrDefault(partition, 0), all.size())) {
      if (next.size() == ORDER_RECORDS || bytes > ORDER_BYTES) {
        break;
      }
      next.add(each.choice);
      bytes += each.bytes;
    }
    if (!next.isEmpty()) {
      String id = UUID.randomUUID().toString();
      ledger.order(
          partition, StoredSettlement.newBuilder(pattern).setId(id).setChoices(next).build());
      awaited.put(id, partition);
    }
  }

  private UnavailableException unfinished(@Nullable String reason) {
    long done = outcomes.values().stream().mapToLong(Long::longValue).sum();
    return new UnavailableException(
        "only %d of %d rejects were dealt with, as %s; a few more may follow, and it is safe to ask again"
            .formatted(done, records, reason == null ? "the flow does not answer" : reason));
  }

  private long count(Settled outcome) {
    return outcomes.getOrDefault(outcome.toString(), 0L);
  }
}
