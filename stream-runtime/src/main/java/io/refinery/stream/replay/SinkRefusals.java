package io.refinery.stream.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.typed.TypedRowWriter;
import io.refinery.contracts.Limits;
import io.refinery.contracts.stored.stream.StoredOutput;
import io.refinery.contracts.stored.stream.StoredRefusal;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.Buffers;
import io.refinery.stream.record.TopicConstraints;
import io.refinery.stream.state.KeyValueStore;
import io.refinery.stream.state.StateName;
import io.refinery.stream.state.TaskState;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens a reject, of one target alone, for each row that a sink has refused. It holds the source
 * record where that can go through the flow again, and otherwise the refined row itself.
 */
public final class SinkRefusals {

  /** The offset of a refusal that was heard once, and put off. */
  public static final long PUT_OFF = -1;

  private final KeyValueStore store;
  private final Ledger ledger;

  public SinkRefusals(TaskState state, Ledger ledger) {
    store = state.of(StateName.SINK_REFUSALS);
    this.ledger = ledger;
  }

  /** A partition's refusals come in their order, but some may come again. */
  public boolean isNews(StoredRefusal refusal) {
    if (refusal.getOffset() == PUT_OFF) {
      return true;
    }
    byte[] key = (refusal.getTopic() + "/" + refusal.getPartition()).getBytes(UTF_8);
    byte[] last = store.get(key);
    if (last != null && ByteBuffer.wrap(last).getLong() >= refusal.getOffset()) {
      return false;
    }
    store.put(key, ByteBuffer.allocate(Long.BYTES).putLong(refusal.getOffset()).array());
    return true;
  }

  public void open(StoredRefusal refusal) {
    StoredReject open = ledger.openReject(refusal.getSource().getRow());
    StoredOutput row = refusal.getRow();
    if (open == null) {
      ledger.writtenRecordRejected(
          StoredReject.newBuilder()
              .setSource(refusal.getSource())
              .setVersion(refusal.getVersion())
              .setWhy(refusal.getWhy())
              .setTargets(row == null ? List.of(refusal.getTopic()) : List.of())
              .setUnwritten(row == null ? List.of() : List.of(row))
              .setOnlyUnwritten(row != null)
              .build());
      return;
    }
    StoredReject.Builder more = StoredReject.newBuilder(open);
    if (row != null) {
      List<StoredOutput> rows = with(open.getUnwritten(), row);
      long bytes = rows.stream().mapToLong(SinkRefusals::sizeOf).sum();
      boolean fits = bytes <= Limits.REFUSED_RECORD_BYTES;
      more.setUnwritten(fits ? rows : open.getUnwritten())
          .setReplayable(fits && open.getReplayable());
    } else if (open.getOnlyUnwritten() || !open.getTargets().isEmpty()) {
      more.setTargets(with(open.getTargets(), refusal.getTopic()));
      more.setSource(open.getOnlyUnwritten() ? refusal.getSource() : open.getSource())
          .setOnlyUnwritten(false);
    }
    ledger.amend(open, more.build());
  }

  /** The reject's one row as someone has corrected it, or null if it cannot be corrected so. */
  static @Nullable StoredOutput corrected(StoredReject open, byte[] json) {
    StoredOutput row = open.getUnwritten().get(0);
    if (open.getUnwritten().size() > 1
        || row.getValue() == null
        || !(new JsonRowReader().read(json) instanceof Fields fields)) {
      return null;
    }
    ByteSink typed = new ByteSink(json.length);
    new TypedRowWriter().write(new Row(fields, new Origin.Numbered(1)), typed);
    return StoredOutput.newBuilder(row).setValue(ByteBuffer.wrap(typed.toArray())).build();
  }

  private static long sizeOf(StoredOutput row) {
    return TopicConstraints.sizeOf(
        Buffers.bytes(row.getKey()), Buffers.bytes(row.getValue()), List.of());
  }

  private static <T> List<T> with(List<T> items, T more) {
    return Stream.concat(items.stream(), Stream.of(more)).toList();
  }
}
