package io.refinery.stream.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredReceipt;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.ShuffleMessage;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.ledger.Settled;
import io.refinery.stream.record.RecordLimits;
import io.refinery.stream.state.NamedState;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The replayed records that are on their way, and the receipts that wait for them. */
final class ReplaysInFlight {
  private static final AvroCodec<StoredReceipt> RECEIPTS = new AvroCodec<>(StoredReceipt.class);

  private final NamedState away;
  private final NamedState parked;
  private final NamedState receipts;
  private final Ledger ledger;
  private final RecordLimits limits;
  private final Map<String, StoredReceipt.Builder> unsaved = new HashMap<>();

  ReplaysInFlight(TaskState state, Ledger ledger, RecordLimits limits) {
    this.limits = limits;
    away = state.of(StateName.REPLAYED_RECORDS);
    parked = state.of(StateName.REPLAYED_ROWS);
    receipts = state.of(StateName.REPLAY_RECEIPTS);
    state.onSave(position -> save());
    this.ledger = ledger;
  }

  /** Starts an order's receipt, which waits for one {@link #release} and one for each record. */
  StoredReceipt.Builder begin(String order) {
    StoredReceipt.Builder receipt =
        StoredReceipt.newBuilder().setId(order).setTaken(0).setAway(1).setOutcomes(new HashMap<>());
    unsaved.put(order, receipt);
    return receipt;
  }

  void count(String order, Settled outcome) {
    receipt(order).getOutcomes().merge(outcome.toString(), 1L, Long::sum);
  }

  void release(String order) {
    StoredReceipt.Builder receipt = receipt(order);
    receipt.setAway(receipt.getAway() - 1);
    if (receipt.getAway() == 0) {
      ledger.enter(receipt.build());
      unsaved.remove(order);
      receipts.put(receiptKey(order), null);
    }
  }

  boolean has(long row) {
    return away.get(awayKey(row)) != null;
  }

  void leave(String order, long row) {
    StoredReceipt.Builder receipt = receipt(order);
    receipt.setAway(receipt.getAway() + 1);
    setParked(row, 0);
  }

  /** Keeps a row until its record's last has come, as only all of them tell which are new. */
  void park(InFlightRow inFlight) {
    long row = inFlight.source().row();
    int index = parked(row);
    parked.put(
        parkedKey(row, index),
        new ShuffleMessage(0, 0, 0, true, true, inFlight.fitForTravel(limits)).encode());
    setParked(row, index + 1);
  }

  /** All the rows of the record whose last row this is. */
  List<InFlightRow> comeBack(InFlightRow last) {
    long row = last.source().row();
    List<InFlightRow> rows = new ArrayList<>();
    for (int index = 0, count = parked(row); index < count; index++) {
      byte[] key = parkedKey(row, index);
      rows.add(ShuffleMessage.decode(requireNonNull(parked.get(key))).inFlight());
      parked.put(key, null);
    }
    rows.add(last);
    away.put(awayKey(row), null);
    return rows;
  }

  private void save() {
    unsaved.forEach(
        (order, receipt) -> receipts.put(receiptKey(order), RECEIPTS.encode(receipt.build())));
    unsaved.clear();
  }

  private StoredReceipt.Builder receipt(String order) {
    return unsaved.computeIfAbsent(
        order,
        id ->
            StoredReceipt.newBuilder(
                RECEIPTS.decode(requireNonNull(receipts.get(receiptKey(id))))));
  }

  private int parked(long row) {
    return ByteBuffer.wrap(requireNonNull(away.get(awayKey(row)))).getInt();
  }

  private void setParked(long row, int count) {
    away.put(awayKey(row), ByteBuffer.allocate(Integer.BYTES).putInt(count).array());
  }

  private static byte[] receiptKey(String order) {
    return order.getBytes(UTF_8);
  }

  private static byte[] awayKey(long row) {
    return ByteBuffer.allocate(Long.BYTES).putLong(row).array();
  }

  private static byte[] parkedKey(long row, int index) {
    return ByteBuffer.allocate(Long.BYTES + Integer.BYTES).putLong(row).putInt(index).array();
  }
}
