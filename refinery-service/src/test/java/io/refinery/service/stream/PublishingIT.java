package io.refinery.service.stream;

import static io.refinery.testing.TestTopics.header;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.report.Finding;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.testing.TestTopics;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What a publisher can rely on, with control and streams together. */
class PublishingIT extends WholeServer {
  @Test
  void aRecordThatIsSentAfterAnEditOrARollbackGetsThatVersion() {
    topics.create(in, 1);
    send("{'email':'first@example.org'}");
    publish("");
    awaitCounts(1, 0, 0);
    for (int edit = 0; edit < 4; edit++) {
      publish("{op: mask, column: email}");
      send("{'email':'ann@example.org'}");
      topics.read(out, 2 * edit + 2);
      control.flows().rollBack(name, 1);
      send("{'email':'bob@example.org'}");
      topics.read(out, 2 * edit + 3);
    }
    assertThat(topics.read(out, 9))
        .map(record -> header(record, "refinery.version"))
        .containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "9");
  }

  @Test
  void refusesACompactedTargetThatWouldLoseWindowsAndTellsOfOneThatItMakesWhole() {
    String windows =
        "{op: aggregate, by: shop, window: {size: 1m, time: at}, values: {n: count()}}";
    topics.create(in, 1, Map.of("cleanup.policy", "compact"));
    topics.create(out, 1, Map.of("cleanup.policy", "compact"));
    assertThatThrownBy(() -> publish(windows))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContainingAll("is compacted", "step \"aggregate\"", "cleanup.policy");

    topics.deleteTopic(out);
    TestTopics.eventually().until(() -> topics.find(out) == null);
    assertThat(publish(windows).notes())
        .map(Finding::message)
        .anyMatch(note -> note.contains("without the source's compaction"));
  }

  @Test
  void keepsCompactionUnderANewKeyOnlyIfThatStandsForTheSourcesKey() {
    topics.create(in, 1, Map.of("cleanup.policy", "compact"));
    topics.send(in, 0, "ann", "{'user':'ann','land':'NZ'}");

    // On a busy machine, a check may run out of time before it has a sample.
    TestTopics.eventually().until(() -> policyOfNewTarget("", "user").equals("compact"));
    assertThat(policyOfNewTarget("", "land")).isEqualTo("delete");
    assertThat(policyOfNewTarget("{op: mask, column: user}", "user")).isEqualTo("delete");
  }

  private String policyOfNewTarget(String steps, String key) {
    String target = out + "." + UUID.randomUUID();
    String flow =
        "{name: %s, source: {topic: %s}, steps: [%s], targets: [{topic: %s, key: %s}]}"
            .formatted(name, in, steps, target, key);
    control.flows().publish(name, TestTopics.bytes(flow));
    return TestTopics.eventually()
        .until(() -> topics.find(target), Objects::nonNull)
        .settings()
        .get("cleanup.policy");
  }
}
