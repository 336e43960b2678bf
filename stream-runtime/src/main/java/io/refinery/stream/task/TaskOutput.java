package io.refinery.stream.task;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.engine.plan.Reject;
import io.refinery.stream.context.TaskContext;
import io.refinery.stream.exchange.InFlightRow;
import io.refinery.stream.exchange.MessageBatch;
import io.refinery.stream.exchange.ShuffleMessage;
import io.refinery.stream.operator.OutputWriter;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.record.TopicConstraints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Sends what a task writes to its topic, with the timestamp that is due. */
final class TaskOutput {
  static final AvroCodec<StoredCommand> COMMANDS = new AvroCodec<>(StoredCommand.class);

  private final TaskContext flow;
  private final String shuffle;
  private final Map<Integer, MessageBatch> batches = new HashMap<>();
  private final ObjLongConsumer<OutputRecord> output;

  TaskOutput(TaskContext flow, ObjLongConsumer<OutputRecord> output) {
    this.flow = flow;
    this.output = output;
    shuffle = flow.shuffleTopic();
  }

  void toTarget(SourceRecord source, OutputRecord record) {
    toTarget(record, record.timestamp() < 0 ? source.timestamp() : record.timestamp());
  }

  void toTarget(OutputRecord record, long timestamp) {
    output.accept(record, timestamp < 0 ? flow.clock().millis() : timestamp);
  }

  void toRejects(InFlightRow inFlight, Reject reject) {
    TopicConstraints topic = flow.supervision().newest().rejects();
    OutputRecord record = OutputWriter.ofReject(inFlight, reject, topic);
    long timestamp = inFlight.source().timestamp();
    long now = flow.clock().millis();
    if (record != null) {
      output.accept(
          record, timestamp >= 0 && topic.takesTimestamp(timestamp, now) ? timestamp : now);
    }
  }

  /** The row leaves by the next {@link #flush}. */
  void toShuffle(ShuffleMessage message, int partition) {
    MessageBatch batch = batches.computeIfAbsent(partition, first -> new MessageBatch());
    byte[] encoded = message.encode();
    if (!batch.hasRoomFor(encoded)) {
      send(null, batch.take(), partition);
    }
    batch.add(encoded);
  }

  /** Sends what must follow the rows so far. */
  void toShuffle(byte[] key, byte[] value, int partition) {
    flush();
    send(key, value, partition);
  }

  void flush() {
    batches.forEach((partition, batch) -> send(null, batch.take(), partition));
    batches.clear();
  }

  private void send(byte @Nullable [] key, byte[] value, int partition) {
    output.accept(
        new OutputRecord(shuffle, partition, key, value, List.of()), flow.clock().millis());
  }

  void toCommands(StoredCommand command, int partition) {
    byte[] value = COMMANDS.encode(command);
    output.accept(
        new OutputRecord(flow.commandsTopic(), partition, null, value, List.of()),
        flow.clock().millis());
  }
}
