package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ByteSink;
import io.refinery.stream.format.JsonRecords;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.format.TargetWriter;
import io.refinery.stream.record.Header;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadsIT extends OneFlow {
  private static final int RECORDS = 30_000;

  private final Set<Thread> writers = ConcurrentHashMap.newKeySet();

  /** Rows are slow to write until a second thread has had one. */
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
        return new Slow(json.writer(target, rowSchema));
      }
    };
  }

  private final class Slow implements TargetWriter {
    private final TargetWriter json;

    Slow(TargetWriter json) {
      this.json = json;
    }

    @Override
    public Reject value(Row row, List<Header> headers, ByteSink bytes) {
      writers.add(Thread.currentThread());
      if (writers.size() == 1) {
        LockSupport.parkNanos(1_000_000);
      }
      return json.value(row, headers, bytes);
    }

    @Override
    public Reject key(Object key, List<Header> headers, ByteSink bytes) {
      return json.key(key, headers, bytes);
    }
  }

  @Test
  void takesASecondThreadForTwoBusyPartitionsAndGivesItBack() {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    topics.create(in, 2);
    publish("{op: formula, column: twice, expression: n * 2}");
    awaitCounts(0, 0, 0);
    eventually().until(() -> threads() == 1);

    topics.send(
        IntStream.range(0, RECORDS)
            .mapToObj(n -> record(in, n % 2, null, null, "{'n':" + n + "}"))
            .toList());
    eventually().until(() -> threads() == 2);
    awaitCounts(RECORDS, 0, 0);
    assertThat(writers).hasSize(2);

    eventually().until(() -> threads() == 1);
    assertThat(cluster.members(own.application())).hasSize(1);
    topics.send(in, 0, null, "{'n':" + RECORDS + "}");
    topics.send(in, 1, null, "{'n':" + (RECORDS + 1) + "}");
    awaitCounts(RECORDS + 2, 0, 0);
    assertThat(topics.values(out, RECORDS + 2))
        .isEqualTo(
            IntStream.range(0, RECORDS + 2)
                .boxed()
                .sorted(Comparator.comparing(n -> n % 2))
                .map(n -> "{'n':%d,'twice':%d}".formatted(n, 2 * n))
                .toList());
  }

  private double threads() {
    return meters.get("refinery.flow.threads").gauge().value();
  }
}
