package io.refinery.service.stream.task;

import io.refinery.contracts.stored.stream.StoredFiltered;
import io.refinery.contracts.stored.stream.StoredOutput;
import io.refinery.contracts.stored.stream.StoredParcel;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredRefined;
import io.refinery.contracts.stored.stream.StoredWaiting;
import io.refinery.engine.plan.Reject;
import io.refinery.service.cluster.AvroCodec;
import io.refinery.service.stream.ledger.SourceRecord;
import io.refinery.service.stream.topic.Buffers;
import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.Utils;

/**
 * A parcel with its place in one of its source partition's {@link Lines}. A parcel that leaves
 * comes back in one piece for each row that was made of it.
 */
record Shipment(
    long line, long ticket, int piece, boolean lastPiece, boolean returning, Parcel parcel) {
  private static final AvroCodec<StoredParcel> CODEC = new AvroCodec<>(StoredParcel.class);

  Shipment returning(int index, boolean last, Parcel result) {
    return new Shipment(line, ticket, index, last, true, result.fitForTravel());
  }

  Shipment with(Parcel other) {
    return new Shipment(line, ticket, piece, lastPiece, returning, other);
  }

  byte[] encode() {
    Fate fate = parcel.fate();
    // Only a row that may yet be rejected needs its record.
    boolean ended = fate instanceof Fate.Refined || fate instanceof Fate.Filtered;
    SourceRecord source = ended ? parcel.source().withoutContents(0) : parcel.source();
    return CODEC.encode(
        new StoredParcel(
            line,
            ticket,
            piece,
            lastPiece,
            returning,
            source.stored(),
            parcel.version(),
            parcel.lastRow(),
            stored(fate)));
  }

  static Shipment decode(byte[] bytes) {
    StoredParcel stored = CODEC.decode(bytes);
    return new Shipment(
        stored.getLine(),
        stored.getTicket(),
        stored.getPiece(),
        stored.getLastPiece(),
        stored.getReturning(),
        new Parcel(
            SourceRecord.of(stored.getSource()),
            stored.getVersion(),
            stored.getLastRow(),
            fate(stored.getFate())));
  }

  private static Object stored(Fate fate) {
    if (fate instanceof Fate.Waiting waiting) {
      return new StoredWaiting(
          waiting.stage(),
          ByteBuffer.wrap(waiting.key()),
          ByteBuffer.wrap(waiting.changes()),
          waiting.hasInput(),
          waiting.alone(),
          waiting.mark());
    } else if (fate instanceof Fate.Refined refined) {
      return new StoredRefined(refined.outputs().stream().map(Shipment::stored).toList());
    } else if (fate instanceof Fate.Rejected rejected) {
      return rejected.stored();
    }
    return new StoredFiltered(((Fate.Filtered) fate).step());
  }

  static StoredOutput stored(Outgoing output) {
    return new StoredOutput(
        output.topic(),
        output.partition(),
        Buffers.of(output.key()),
        Buffers.of(output.value()),
        Buffers.storedHeaders(output.headers()));
  }

  private static Fate fate(Object stored) {
    if (stored instanceof StoredWaiting waiting) {
      return new Fate.Waiting(
          waiting.getStage(),
          Utils.toArray(waiting.getKey()),
          Utils.toArray(waiting.getChanges()),
          waiting.getHasInput(),
          waiting.getAlone(),
          waiting.getMark());
    } else if (stored instanceof StoredRefined refined) {
      return new Fate.Refined(refined.getOutputs().stream().map(Shipment::output).toList());
    } else if (stored instanceof StoredReason why) {
      return new Fate.Rejected(
          new Reject(why.getStep(), why.getColumn(), why.getReason()), why.getValue());
    }
    return new Fate.Filtered(((StoredFiltered) stored).getStep());
  }

  static Outgoing output(StoredOutput stored) {
    return new Outgoing(
        stored.getTopic(),
        stored.getPartition(),
        Buffers.bytes(stored.getKey()),
        Buffers.bytes(stored.getValue()),
        Buffers.headers(stored.getHeaders()));
  }
}
