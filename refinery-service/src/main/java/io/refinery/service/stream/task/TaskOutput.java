package io.refinery.service.stream.task;

import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.engine.plan.Reject;
import io.refinery.service.stream.ledger.SourceRecord;
import io.refinery.service.stream.topic.Admission;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Sends what a task writes to its topic, with the timestamp that is due. */
final class TaskOutput {
  private final FlowTopology flow;
  private final String shuffle;
  private final ObjLongConsumer<Outgoing> output;

  TaskOutput(FlowTopology flow, ObjLongConsumer<Outgoing> output) {
    this.flow = flow;
    this.output = output;
    shuffle = flow.topics().shuffle();
  }

  void toTarget(SourceRecord source, Outgoing record) {
    output.accept(record, source.timestamp() < 0 ? flow.clock().millis() : source.timestamp());
  }

  void toRejects(Parcel parcel, Reject reject) {
    Admission topic = flow.supervision().newest().rejects();
    Outgoing record = Outputs.ofReject(parcel, reject, topic);
    long timestamp = parcel.source().timestamp();
    long now = flow.clock().millis();
    if (record != null) {
      output.accept(
          record, timestamp >= 0 && topic.takesTimestamp(timestamp, now) ? timestamp : now);
    }
  }

  void toShuffle(byte @Nullable [] key, byte[] value, int partition) {
    output.accept(new Outgoing(shuffle, partition, key, value, List.of()), flow.clock().millis());
  }

  void toCommands(StoredCommand command, int partition) {
    byte[] value = FlowProcessor.COMMANDS.encode(command);
    output.accept(
        new Outgoing(flow.topics().commands(), partition, null, value, List.of()),
        flow.clock().millis());
  }
}
