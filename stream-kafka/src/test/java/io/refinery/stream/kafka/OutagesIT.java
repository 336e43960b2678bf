package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.bytes;
import static io.refinery.testing.TestTopics.json;
import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.FlowState;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.local.broker.LocalBroker;
import io.refinery.stream.format.JsonRecords;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.format.TargetWriter;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Has a broker of its own, to take it away. */
class OutagesIT extends OneFlow {
  private static final int ANY_PORT = 0;

  @TempDir static Path brokerFolder;
  private static LocalBroker broker;
  private static TestTopics onOwnBroker;

  private volatile boolean registryIsAway;
  private volatile CompletableFuture<Void> hang = CompletableFuture.completedFuture(null);
  private final AtomicBoolean breaksOnce = new AtomicBoolean();

  @BeforeAll
  static void startBroker() throws IOException {
    broker = LocalBroker.start(brokerFolder, ANY_PORT);
    onOwnBroker = new TestTopics(broker.bootstrap());
  }

  @AfterAll
  static void stopBroker() {
    onOwnBroker.close();
    broker.close();
  }

  @Override
  TestTopics topics() {
    return onOwnBroker;
  }

  /** JSON whose second target depends on something else, as Avro does on its registry. */
  @Override
  RecordFormats formats() {
    RecordFormats json = new JsonRecords();
    return new RecordFormats() {
      @Override
      public SourceReader reader(StreamSource source) {
        return json.reader(source);
      }

      @Override
      public TargetWriter writer(StreamTarget target, RowSchema rowSchema) {
        if (breaksOnce.getAndSet(false)) {
          throw new IllegalStateException("out of luck");
        }
        return target.place() == 0
            ? json.writer(target, rowSchema)
            : new Dependent(json.writer(target, rowSchema));
      }
    };
  }

  private final class Dependent implements TargetWriter {
    private final TargetWriter json;

    Dependent(TargetWriter json) {
      this.json = json;
    }

    @Override
    public Reject value(Row row, List<Header> headers, ByteSink bytes) {
      hang.join();
      if (registryIsAway) {
        throw new UnavailableException("the registry is away", () -> !registryIsAway);
      }
      return json.value(row, headers, bytes);
    }

    @Override
    public Reject key(Object key, List<Header> headers, ByteSink bytes) {
      return json.key(key, headers, bytes);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{op: deduplicate, column: n, within: 1h}"})
  void waitsOutAFormatsOutageWithNothingRejectedOrDoubled(String steps) {
    registryIsAway = true;
    topics.create(in, 2);
    List<String> values = IntStream.range(0, 500).mapToObj(n -> "{'n':" + n + "}").toList();
    topics.send(values.stream().map(value -> record(in, 0, null, null, value)).toList());

    publish("topic: " + in, steps, "{topic: %s}, {topic: %s.typed}".formatted(out, name));
    awaitState(FlowState.WAITING, "the registry is away");
    assertThat(topics.read(out)).isEmpty();
    registryIsAway = false;

    awaitCounts(500, 0, 0);
    assertThat(topics.values(out, 500)).isEqualTo(values);
  }

  @Test
  void isNotRunningWhileItHasRecordsAndCommitsNothing() {
    hang = new CompletableFuture<>();
    topics.create(in, 1);
    topics.send(in, 0, null, "{}");
    publish("topic: " + in, "", "{topic: %s}, {topic: %s.typed}".formatted(out, name));
    try {
      awaitState(FlowState.WAITING, "records are waiting in partition 0");
    } finally {
      hang.complete(null);
    }
    awaitCounts(1, 0, 0);
  }

  @Test
  void restartsAfterAFault() {
    breaksOnce.set(true);
    topics.create(in, 1);
    topics.send(in, 0, null, "{}");

    publish("");

    awaitState(FlowState.WAITING, "restarting after a fault: out of luck");
    awaitCounts(1, 0, 0);
  }

  @Test
  void waitsForTheBroker() throws IOException {
    topics.create(in, 1);
    topics.send(in, 0, null, "{'n':1}");
    publish("");
    awaitCounts(1, 0, 0);

    int port = broker.port();
    broker.close();
    awaitReport(
        new StreamReport(
            FlowState.WAITING, "the broker does not answer", 0, new Counts(1, 1, 0, 0, 0)));
    broker = LocalBroker.start(brokerFolder, port);
    topics.send(in, 0, null, "{'n':2}");

    awaitCounts(2, 0, 0);
    assertThat(topics.values(out, 2)).containsExactly("{'n':1}", "{'n':2}");
  }
}
