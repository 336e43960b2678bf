package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Verdict;
import io.refinery.service.reject.Selection;
import io.refinery.testing.TestTopics;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** State through repeated batches, edits, rollbacks and late rows, on a whole server. */
class KeptStateIT extends WholeServer {
  @Test
  void aSumOutlastsAnEditAndItsRollbackAndABatchThatComesTwice() {
    String steps =
        "{op: deduplicate, column: id, within: 1h, time: at}, {op: running, values: {total: sum(v)%s}}";
    topics.create(in, 2);
    publish(steps.formatted(""));
    sendHours(0, 100);
    sendHours(0, 100);
    awaitCounts(100, 100, 0);

    Verdict edit = publish(steps.formatted(", n: count()"));
    sendHours(100, 110);
    awaitCounts(110, 100, 0);
    control.flows().rollBack(name, null);
    sendHours(109, 111);
    awaitCounts(111, 101, 0);

    assertThat(edit.notes().toString()).contains("from this edit on").doesNotContain("resets");
    List<String> rows = topics.values(out, 111);
    assertThat(rows.get(109)).endsWith("'total':110,'n':10}");
    assertThat(rows.get(110)).endsWith("'total':111}");
  }

  @Test
  void aStrayClosesNothingAndAReplayCorrectsAWindowAfterAWarning() {
    Instant yesterday = Instant.now().minus(Duration.ofDays(1)).truncatedTo(ChronoUnit.HOURS);
    topics.create(in, 1);
    send(
        IntStream.rangeClosed(0, 1_000)
            .mapToObj(n -> n == 10 ? Instant.now() : yesterday.plusSeconds(n % 1_000))
            .map("{'at':'%s'}"::formatted)
            .toArray(String[]::new));
    String latest = out + ".latest";
    topics.create(latest, 1, Map.of("cleanup.policy", "compact"));
    String flow =
        """
        name: %s
        source: {topic: %s}
        steps: [{op: aggregate, window: {size: 5m, time: at}, values: {n: count()}}]
        targets: [{topic: %s}, {topic: %s, key: window_start}]
        """;
    control.flows().publish(name, flow.formatted(name, in, out, latest).getBytes(UTF_8));
    awaitCounts(1_000, 0, 1);
    assertThat(topics.values(out, 3).get(0)).endsWith(":299}");

    assertThat(control.rejectService().warnings(name, Selection.ALL).toString())
        .contains(out + " appends")
        .doesNotContain(latest);
    assertThat(control.rejectService().replay(name, Selection.ALL).out()).isOne();
    ConsumerRecord<byte[], byte[]> corrected = topics.read(out, 4).get(3);
    assertThat(TestTopics.text(corrected.value())).contains(yesterday.toString()).endsWith(":300}");
    assertThat(TestTopics.header(corrected, "refinery.revision")).isEqualTo("1");
    assertThat(control.rejectService().warnings(name, Selection.ALL)).isEmpty();
  }

  /** One id, every two hours. */
  private void sendHours(int from, int to) {
    send(
        IntStream.range(from, to)
            .mapToObj(n -> "{'id':7,'v':1,'at':'%s'}".formatted(Instant.ofEpochSecond(n * 7_200L)))
            .toArray(String[]::new));
  }
}
