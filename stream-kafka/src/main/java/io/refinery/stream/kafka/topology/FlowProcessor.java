package io.refinery.stream.kafka.topology;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.stream.kafka.client.OffsetJump;
import io.refinery.stream.kafka.client.RecordBatches;
import io.refinery.stream.kafka.client.SourceBrake;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.task.FlowTask;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Hands a task its input, its clock ticks and its commits. */
public final class FlowProcessor
    implements Processor<byte[], TimestampedValue, byte[], OutputRecord> {
  private static final AvroCodec<StoredCommand> COMMANDS = new AvroCodec<>(StoredCommand.class);
  private static final Duration UNFINISHED_WORK = Duration.ofMillis(50);
  private static final Duration WINDOW_TIME = Duration.ofMillis(250);
  private static final Duration SWEEP = Duration.ofSeconds(10);

  private final FlowTopology flow;
  private final SourceBrake brake;
  private final String shuffle;
  private @Nullable ProcessorContext<byte[], OutputRecord> context;
  private @Nullable FlowTask task;

  // Each tick costs a transaction, so an idle flow has none.
  private @Nullable Cancellable workTicks;
  private @Nullable Cancellable windowTicks;
  private @Nullable Cancellable sweepTicks;

  FlowProcessor(FlowTopology flow, SourceBrake brake) {
    this.brake = brake;
    this.flow = flow;
    shuffle = flow.topics().shuffle();
  }

  @Override
  public void init(ProcessorContext<byte[], OutputRecord> context) {
    this.context = context;
    task =
        new FlowTask(
            flow.context(),
            context.taskId().partition(),
            new StreamsStore(context.getStateStore(FlowTopics.LEDGER_STORE)),
            new StreamsStore(context.getStateStore(FlowTopics.STATE_STORE)),
            (outgoing, timestamp) -> context.forward(record(outgoing, timestamp)));
    context.<BeforeCommit>getStateStore(BeforeCommit.NAME).run(task::save);
    brake.cursors().open(sourceOf(context), task.savedOffset(flow.sources().get(0).id()));
    brake.cursors().open(shuffleOf(context), task.savedOffset(Ledger.SHUFFLE));
    brake.watch(sourceOf(context), task::isCrowded);
    brake.steer(sourceOf(context), task::seekDue);
    scheduleTicks(context, task);
  }

  @Override
  public void process(Record<byte[], TimestampedValue> record) {
    FlowTask task = requireNonNull(this.task);
    ProcessorContext<byte[], OutputRecord> context = requireNonNull(this.context);
    RecordMetadata from = context.recordMetadata().orElseThrow();
    List<ConsumerRecord<byte[], byte[]>> bundled = RecordBatches.recordsOf(record.headers());
    long began = System.nanoTime();
    if (bundled == null) {
      TimestampedValue own = record.value();
      take(
          task,
          from.topic(),
          from.offset(),
          own.timestamp,
          record.key(),
          own.value,
          record.headers());
    } else {
      for (ConsumerRecord<byte[], byte[]> each : bundled) {
        take(
            task,
            from.topic(),
            each.offset(),
            each.timestamp(),
            each.key(),
            each.value(),
            each.headers());
      }
    }
    brake.bundles().took(bundled == null ? 1 : bundled.size(), System.nanoTime() - began);
    scheduleTicks(context, task);
  }

  private void take(
      FlowTask task,
      String topic,
      long offset,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      Headers headers) {
    if (topic.equals(flow.sources().get(0).name())) {
      OffsetJump jump = value == null ? OffsetJump.in(headers) : null;
      if (jump == null) {
        task.fromSource(offset, timestamp, key, value, KafkaHeaders.of(headers));
      } else {
        task.jump(jump.to(), jump.missed(), KafkaHeaders.of(headers));
      }
    } else if (topic.equals(shuffle)) {
      task.fromShuffle(offset, key, requireNonNull(value));
    } else {
      task.fromCommands(COMMANDS.decode(requireNonNull(value)));
    }
  }

  @Override
  public void close() {
    if (context != null) {
      context.<BeforeCommit>getStateStore(BeforeCommit.NAME).run(() -> {});
      brake.forget(sourceOf(context));
      brake.forget(shuffleOf(context));
    }
    Stream.of(workTicks, windowTicks, sweepTicks)
        .filter(Objects::nonNull)
        .forEach(Cancellable::cancel);
    workTicks = null;
    windowTicks = null;
    sweepTicks = null;
  }

  private void scheduleTicks(ProcessorContext<byte[], OutputRecord> context, FlowTask task) {
    if (workTicks == null && task.hasUnfinishedWork()) {
      workTicks =
          context.schedule(
              UNFINISHED_WORK, PunctuationType.WALL_CLOCK_TIME, now -> work(context, task));
    }
    if (windowTicks == null && task.isTicking()) {
      windowTicks =
          context.schedule(
              WINDOW_TIME, PunctuationType.WALL_CLOCK_TIME, now -> tick(context, task));
    }
    if (sweepTicks == null && task.hasState()) {
      sweepTicks =
          context.schedule(SWEEP, PunctuationType.WALL_CLOCK_TIME, now -> sweep(context, task));
    }
  }

  private TopicPartition sourceOf(ProcessorContext<?, ?> context) {
    return new TopicPartition(flow.sources().get(0).name(), context.taskId().partition());
  }

  private TopicPartition shuffleOf(ProcessorContext<?, ?> context) {
    return new TopicPartition(shuffle, context.taskId().partition());
  }

  private void tick(ProcessorContext<byte[], OutputRecord> context, FlowTask task) {
    task.tick();
    if (windowTicks != null && !task.isTicking()) {
      windowTicks.cancel();
      windowTicks = null;
    }
    scheduleTicks(context, task);
  }

  private void sweep(ProcessorContext<byte[], OutputRecord> context, FlowTask task) {
    task.sweep();
    task.carryOn();
    scheduleTicks(context, task);
  }

  private void work(ProcessorContext<byte[], OutputRecord> context, FlowTask task) {
    task.carryOn();
    scheduleTicks(context, task);
    if (workTicks != null && !task.hasUnfinishedWork()) {
      workTicks.cancel();
      workTicks = null;
    }
  }

  private static Record<byte[], OutputRecord> record(OutputRecord outgoing, long timestamp) {
    Record<byte[], OutputRecord> record = new Record<>(outgoing.key(), outgoing, timestamp);
    for (Header header : outgoing.headers()) {
      record.headers().add(header.key(), header.value());
    }
    return record;
  }
}
