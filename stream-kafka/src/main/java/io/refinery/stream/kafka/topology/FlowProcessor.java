package io.refinery.stream.kafka.topology;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.codec.AvroCodec;
import io.refinery.contracts.stored.stream.StoredCommand;
import io.refinery.stream.context.SourceTopic;
import io.refinery.stream.kafka.client.ConsumerControl;
import io.refinery.stream.kafka.client.OffsetJump;
import io.refinery.stream.kafka.client.OutputBatch;
import io.refinery.stream.kafka.client.RecordBatches;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.task.FlowTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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

/** Hands a task its input, its clock ticks and its commits, and passes its output on. */
public final class FlowProcessor implements Processor<byte[], TimestampedValue, byte[], String> {
  private static final AvroCodec<StoredCommand> COMMANDS = new AvroCodec<>(StoredCommand.class);
  private static final Duration UNFINISHED_WORK = Duration.ofMillis(50);
  private static final Duration WINDOW_TIME = Duration.ofMillis(250);
  private static final Duration SWEEP = Duration.ofSeconds(10);

  private final FlowTopology flow;
  private final CommitHooks hooks;
  private final TaskLoads loads;
  private @Nullable Running running;

  FlowProcessor(FlowTopology flow, CommitHooks hooks, TaskLoads loads) {
    this.flow = flow;
    this.hooks = hooks;
    this.loads = loads;
  }

  @Override
  public void init(ProcessorContext<byte[], String> context) {
    running = new Running(context);
    running.scheduleTicks();
  }

  @Override
  public void process(Record<byte[], TimestampedValue> record) {
    requireNonNull(running).process(record);
  }

  @Override
  public void close() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  /** The task from one {@code init} to its {@code close}. */
  private final class Running {
    private final ProcessorContext<byte[], String> context;
    private final ConsumerControl control = ConsumerControl.ofThisThread();
    private final List<TopicPartition> sources = new ArrayList<>();
    private final Set<String> sourceNames = new HashSet<>();
    private final TopicPartition shuffle;
    private final TopicPartition commands;
    private final BatchedStore ledger;
    private final @Nullable BatchedStore operators;
    private final TaskStateStore state;
    private final FlowTask task;
    private final CommitHooks.Hook saving;
    private final CommitPacer pacer;
    private final TaskLoads.Meter load;
    private @Nullable OutputBatch output;

    // Each tick costs a transaction, so an idle flow has none.
    private @Nullable Cancellable workTicks;
    private @Nullable Cancellable windowTicks;
    private @Nullable Cancellable sweepTicks;

    Running(ProcessorContext<byte[], String> context) {
      this.context = context;
      int partition = context.taskId().partition();
      shuffle = new TopicPartition(flow.topics().shuffle(), partition);
      commands = new TopicPartition(flow.topics().commands(), partition);
      ledger = new BatchedStore(new StreamsStore(context.getStateStore(FlowTopics.LEDGER_STORE)));
      operators =
          flow.hasState()
              ? new BatchedStore(new StreamsStore(context.getStateStore(FlowTopics.STATE_STORE)))
              : null;
      state = new TaskStateStore(ledger, operators);
      task = new FlowTask(flow.context(), partition, ledger, state, this::write);
      pacer = new CommitPacer(context, flow.commits(), this::isBehind);
      saving = hooks.open(context, this::save);
      load = loads.open(partition);
      for (SourceTopic topic : flow.context().topicsOf(partition)) {
        read(topic, partition);
      }
      control.cursors().open(shuffle, task.savedOffset(Ledger.SHUFFLE));
      flow.migration().apply(task, commands);
      control.cursors().open(commands, task.savedOffset(Ledger.COMMANDS));
      control.stayAwake();
    }

    private void read(SourceTopic topic, int partition) {
      TopicPartition source = new TopicPartition(topic.name(), partition);
      sources.add(source);
      sourceNames.add(topic.name());
      control.cursors().open(source, task.savedOffset(topic.id()));
      control.watch(source, () -> task.isCrowded() || task.isAhead(topic.name()));
      control.steer(source, () -> task.seekDue(topic.name()));
    }

    private boolean isBehind() {
      return control.hasBacklog(sources) && !task.isCrowded();
    }

    private void save() {
      task.save();
      if (operators != null) {
        operators.flush();
      }
      ledger.flush();
      pacer.committing();
    }

    void process(Record<byte[], TimestampedValue> record) {
      RecordMetadata from = context.recordMetadata().orElseThrow();
      List<ConsumerRecord<byte[], byte[]>> batched = RecordBatches.recordsOf(record.headers());
      long began = System.nanoTime();
      state.settle();
      int records = 0;
      if (batched == null) {
        TimestampedValue own = record.value();
        records =
            take(
                from.topic(),
                from.offset(),
                own.timestamp,
                record.key(),
                own.value,
                record.headers());
      } else {
        for (int i = 0; i < batched.size(); i++) {
          ConsumerRecord<byte[], byte[]> each = batched.get(i);
          records +=
              take(
                  from.topic(),
                  each.offset(),
                  each.timestamp(),
                  each.key(),
                  each.value(),
                  each.headers());
        }
      }
      finishTurn();
      long nanos = System.nanoTime() - began;
      control.batches().took(records, nanos);
      load.took(records, nanos);
      control.stayAwake();
    }

    /** Gives the number of records, or of messages in one of the shuffle. */
    private int take(
        String topic,
        long offset,
        long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value,
        Headers headers) {
      if (sourceNames.contains(topic)) {
        OffsetJump jump = value == null ? OffsetJump.in(headers) : null;
        if (jump == null) {
          task.fromSource(topic, offset, timestamp, key, value, KafkaHeaders.of(headers));
        } else {
          task.jump(topic, jump.to(), jump.missed(), KafkaHeaders.of(headers));
        }
      } else if (topic.equals(shuffle.topic())) {
        return task.fromShuffle(offset, key, requireNonNull(value));
      } else {
        pacer.hurry();
        task.fromCommands(offset, COMMANDS.decode(requireNonNull(value)));
      }
      return 1;
    }

    private void write(OutputRecord record, long timestamp) {
      boolean isShuffled = record.topic().equals(shuffle.topic());
      if (isShuffled) {
        pacer.hurry();
      }
      if (output == null) {
        output = new OutputBatch();
      }
      boolean hasRoom =
          (isShuffled || record.topic().equals(commands.topic()))
              ? output.addForTask(record, timestamp)
              : output.add(record, timestamp);
      if (!hasRoom) {
        forward();
      }
    }

    private void forward() {
      OutputBatch batch = output;
      if (batch != null) {
        output = null;
        context.forward(batch.carrier());
      }
    }

    /** Kafka Streams may commit after any call, so nothing of it may be left here. */
    private void finishTurn() {
      task.endTurn();
      forward();
      saving.arm();
      pacer.worked();
      scheduleTicks();
    }

    void scheduleTicks() {
      workTicks = ticks(workTicks, task.hasUnfinishedWork(), UNFINISHED_WORK, this::work);
      windowTicks = ticks(windowTicks, task.isTicking(), WINDOW_TIME, this::tick);
      sweepTicks = ticks(sweepTicks, task.hasState(), SWEEP, this::sweep);
    }

    private @Nullable Cancellable ticks(
        @Nullable Cancellable scheduled, boolean wanted, Duration interval, Runnable action) {
      if (scheduled != null || !wanted) {
        return scheduled;
      }
      return context.schedule(
          interval,
          PunctuationType.WALL_CLOCK_TIME,
          now -> {
            state.settle();
            action.run();
            finishTurn();
          });
    }

    private void tick() {
      control.stayAwake();
      task.tick();
      if (windowTicks != null && !task.isTicking()) {
        windowTicks.cancel();
        windowTicks = null;
      }
    }

    private void sweep() {
      task.sweep();
      task.carryOn();
      if (task.hasUnfinishedWork()) {
        control.stayAwake();
      }
    }

    private void work() {
      control.stayAwake();
      long began = System.nanoTime();
      do {
        task.carryOn();
      } while (task.canFire() && System.nanoTime() - began < UNFINISHED_WORK.toNanos());
      if (workTicks != null && !task.hasUnfinishedWork()) {
        workTicks.cancel();
        workTicks = null;
      }
    }

    void close() {
      saving.close();
      pacer.close();
      task.close();
      load.close();
      sources.forEach(control::forget);
      control.forget(shuffle);
      control.forget(commands);
      Stream.of(workTicks, windowTicks, sweepTicks)
          .filter(Objects::nonNull)
          .forEach(Cancellable::cancel);
    }
  }
}
