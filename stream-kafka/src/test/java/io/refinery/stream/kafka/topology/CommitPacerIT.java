package io.refinery.stream.kafka.topology;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.stream.kafka.client.SmallApplication;
import io.refinery.testing.SharedBroker;
import io.refinery.testing.TestTopics;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitPacerIT {
  private static final CommitIntervals INTERVALS =
      new CommitIntervals(Duration.ofMillis(10), Duration.ofMinutes(10));

  private final String name = "pacer-" + UUID.randomUUID();
  private final String target = name + "-out";
  private final CommitHooks hooks = new CommitHooks();
  private final AtomicInteger putOff = new AtomicInteger();
  private volatile boolean behind;

  @Test
  void aTaskThatIsBehindCommitsOnlyOnceItHasCaughtUpOrIsAwaited(@TempDir Path folder) {
    Topology topology =
        new Topology()
            .addSource("in", name)
            .addProcessor("copy", Paced::new, "in")
            .addStateStore(hooks.store(), "copy")
            .addSink("out", target, "copy");
    try (TestTopics topics = new TestTopics(SharedBroker.bootstrap())) {
      topics.create(name, 1);
      topics.create(target, 1);
      Map<String, Object> settings = new HashMap<>(topics.settings);
      settings.put("commit.interval.ms", INTERVALS.whileBehind().toMillis());
      settings.put("producer.transaction.timeout.ms", (int) INTERVALS.whileBehind().toMillis());
      try (KafkaStreams streams =
          new KafkaStreams(topology, SmallApplication.settings(settings, name, folder))) {
        streams.start();
        send(topics, "usual");
        eventually().until(() -> topics.read(target).size() == 1);

        behind = true;
        send(topics, "backlog");
        eventually().until(() -> putOff.get() > 3);
        assertThat(topics.read(target)).hasSize(1);
        behind = false;
        eventually().until(() -> topics.read(target).size() == 2);

        behind = true;
        send(topics, "awaited");
        eventually().until(() -> topics.read(target).size() == 3);
      }
    }
  }

  @Test
  void theIntervalBeginsWithTheFirstWorkAfterACommit() {
    List<String> calls = new ArrayList<>();
    Object context =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ProcessingContext.class},
            (proxy, method, arguments) -> {
              calls.add(method.getName());
              return (Cancellable) () -> {};
            });
    CommitPacer pacer =
        new CommitPacer((ProcessingContext) context, intervals(0, 500), () -> false);

    pacer.committing();
    pacer.worked();
    assertThat(calls).doesNotContain("commit");
    pacer.worked();
    assertThat(calls).contains("commit");
  }

  @Test
  void theLongerIntervalStaysWellWithinTheTimeoutAndNeverBelowTheOperatorsOwn() {
    assertThat(CommitIntervals.of(Map.of())).isEqualTo(intervals(100, 500));
    assertThat(CommitIntervals.of(Map.of("transaction.timeout.ms", "3000")))
        .isEqualTo(intervals(100, 150));
    assertThat(CommitIntervals.of(Map.of("commit.interval.ms", "2000")))
        .isEqualTo(intervals(2000, 2000));
  }

  private static CommitIntervals intervals(int usual, int whileBehind) {
    return new CommitIntervals(Duration.ofMillis(usual), Duration.ofMillis(whileBehind));
  }

  private void send(TestTopics topics, String value) {
    topics.send(List.of(record(name, 0, null, null, value)));
  }

  private final class Paced implements Processor<byte[], byte[], byte[], byte[]> {
    private ProcessorContext<byte[], byte[]> context;
    private CommitPacer pacer;
    private CommitHooks.Hook hook;

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
      this.context = context;
      pacer = new CommitPacer(context, INTERVALS, () -> behind && putOff.incrementAndGet() > 0);
      hook = hooks.open(context, pacer::committing);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
      context.forward(record);
      if (TestTopics.text(record.value()).equals("awaited")) {
        pacer.hurry();
      }
      hook.arm();
      pacer.worked();
    }
  }
}
