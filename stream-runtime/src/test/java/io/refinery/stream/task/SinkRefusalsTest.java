package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.Counts;
import io.refinery.contracts.stored.stream.StoredChoice;
import io.refinery.contracts.stored.stream.StoredOutput;
import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.contracts.stored.stream.StoredRefusal;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.contracts.stored.stream.StoredSettlement;
import io.refinery.stream.record.SourceRecord;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SinkRefusalsTest {
  private static final StoredReason WHY = new StoredReason("target", null, "too long", null);

  private final Tasks tasks = new Tasks(1);

  @Test
  void aRefusalThatComesAgainAfterItsReplayOpensNothing() {
    tasks.publish("");
    tasks.read(0, tasks.now, "{'a':1}");
    tasks.refuse(0, refusal(0, null));
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 0, 0, 1, 0));

    replay(null);
    tasks.restart(0);
    tasks.refuse(0, refusal(0, null));

    assertThat(tasks.values(0)).containsExactly("{'a':1}", "{'a':1}");
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 1, 0, 0, 0));
  }

  @Test
  void onlyTheRefusedRowsOfARecordAreSentAgainBesideThoseThatAStepRejected() {
    tasks.publish("{op: explode, column: a}, {op: assert, that: a < 4}");
    tasks.read(0, tasks.now, "{'a':[1,2,3,4]}");
    tasks.refuse(0, refusal(0, "{'a':1}"));
    tasks.refuse(0, refusal(2, "{'a':3}"));
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 0, 0, 1, 0));
    tasks.written.clear();

    replay(null);
    tasks.publish("{op: explode, column: a}");
    replay(null);

    assertThat(tasks.values(0)).containsExactly("{'a':1}", "{'a':3}", "{'a':4}");
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 1, 0, 0, 0));
  }

  @Test
  void aRowFromBehindAKeyedStepIsNotItsOwnDuplicateAndCanBeCorrected() {
    tasks.publish("{op: deduplicate, column: a, within: 1h}");
    tasks.read(0, tasks.now, "{'a':1}");
    tasks.finish();
    tasks.refuse(0, refusal(0, "{'a':1}"));
    tasks.written.clear();

    replay("[");
    assertThat(tasks.openRejects(0).get(0).getWhy().getReason()).contains("one JSON object");
    replay("{\"a\":\"mended\"}");

    assertThat(tasks.values(0)).singleElement().asString().contains("mended");
    assertThat(tasks.counts()).isEqualTo(new Counts(1, 1, 0, 0, 0));
  }

  private static StoredRefusal refusal(long offset, String row) {
    SourceRecord source =
        new SourceRecord("in", 0, 0, 1, 0, null, "{\"a\":1}".getBytes(UTF_8), List.of(), 0);
    StoredOutput output =
        row == null ? null : new StoredOutput("out", 0, null, UTF_8.encode(row), List.of(), -1L);
    return new StoredRefusal("out", 0, offset, source.stored(), 1, WHY, output);
  }

  private void replay(String correction) {
    StoredReject open = tasks.openRejects(0).get(0);
    StoredChoice choice =
        new StoredChoice(
            1L, open.getAttempts(), correction == null ? null : UTF_8.encode(correction), true);
    tasks.order(
        0, new StoredSettlement(UUID.randomUUID().toString(), false, 1, Map.of(), List.of(choice)));
    tasks.finish();
  }
}
