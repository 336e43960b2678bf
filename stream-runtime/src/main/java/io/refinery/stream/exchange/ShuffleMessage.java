package io.refinery.stream.exchange;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredFiltered;
import io.refinery.contracts.stored.stream.StoredOutput;
import io.refinery.contracts.stored.stream.StoredParcel;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredRefined;
import io.refinery.contracts.stored.stream.StoredWaiting;
import io.refinery.engine.plan.Reject;
import io.refinery.stream.record.Buffers;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.SourceRecord;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A row with its place in one of its source partition's {@link ReorderBuffer}. A row that leaves
 * comes back in one piece for each row that was made of it.
 */
public record ShuffleMessage(
    long line, long ticket, int piece, boolean lastPiece, boolean returning, InFlightRow inFlight) {
  private static final AvroCodec<StoredParcel> CODEC = new AvroCodec<>(StoredParcel.class);
  private static final StoredRefined NOTHING_TO_WRITE = new StoredRefined(List.of());

  public ShuffleMessage returning(int index, boolean last, InFlightRow result) {
    return new ShuffleMessage(line, ticket, index, last, true, result);
  }

  public ShuffleMessage with(InFlightRow other) {
    return new ShuffleMessage(line, ticket, piece, lastPiece, returning, other);
  }

  public byte[] encode() {
    RowResult result = inFlight.result();
    // Only a row that may yet be rejected needs its record.
    boolean ended = result instanceof RowResult.Refined || result instanceof RowResult.Filtered;
    SourceRecord source = ended ? inFlight.source().withoutContents(0) : inFlight.source();
    return CODEC.encode(
        new StoredParcel(
            line,
            ticket,
            piece,
            lastPiece,
            returning,
            source.stored(),
            inFlight.version(),
            inFlight.lastRow(),
            stored(result)));
  }

  public static ShuffleMessage decode(byte[] bytes) {
    StoredParcel stored = CODEC.decode(bytes);
    return new ShuffleMessage(
        stored.getLine(),
        stored.getTicket(),
        stored.getPiece(),
        stored.getLastPiece(),
        stored.getReturning(),
        new InFlightRow(
            SourceRecord.of(stored.getSource()),
            stored.getVersion(),
            stored.getLastRow(),
            result(stored.getFate())));
  }

  private static Object stored(RowResult result) {
    if (result instanceof RowResult.Waiting waiting) {
      return new StoredWaiting(
          waiting.stage(),
          ByteBuffer.wrap(waiting.key()),
          ByteBuffer.wrap(waiting.row().changes()),
          waiting.hasInput(),
          waiting.alone(),
          waiting.mark(),
          waiting.input());
    } else if (result instanceof RowResult.Refined refined) {
      return refined.outputs().isEmpty()
          ? NOTHING_TO_WRITE
          : new StoredRefined(refined.outputs().stream().map(ShuffleMessage::stored).toList());
    } else if (result instanceof RowResult.Rejected rejected) {
      return rejected.stored();
    }
    return new StoredFiltered(((RowResult.Filtered) result).step());
  }

  public static StoredOutput stored(OutputRecord output) {
    return new StoredOutput(
        output.topic(),
        output.partition(),
        Buffers.of(output.key()),
        Buffers.of(output.value()),
        Buffers.storedHeaders(output.headers()),
        output.timestamp());
  }

  private static RowResult result(Object stored) {
    if (stored instanceof StoredWaiting waiting) {
      return new RowResult.Waiting(
          waiting.getStage(),
          waiting.getInput(),
          Buffers.array(waiting.getKey()),
          new CarriedRow(Buffers.array(waiting.getChanges())),
          waiting.getHasInput(),
          waiting.getAlone(),
          waiting.getMark());
    } else if (stored instanceof StoredRefined refined) {
      return refined.getOutputs().isEmpty()
          ? RowResult.COUNTED
          : new RowResult.Refined(
              refined.getOutputs().stream().map(ShuffleMessage::output).toList());
    } else if (stored instanceof StoredReason why) {
      return new RowResult.Rejected(
          new Reject(why.getStep(), why.getColumn(), why.getReason()), why.getValue());
    }
    return new RowResult.Filtered(((StoredFiltered) stored).getStep());
  }

  public static OutputRecord output(StoredOutput stored) {
    return new OutputRecord(
        stored.getTopic(),
        stored.getPartition(),
        Buffers.bytes(stored.getKey()),
        Buffers.bytes(stored.getValue()),
        Buffers.headers(stored.getHeaders()),
        stored.getTimestamp());
  }
}
