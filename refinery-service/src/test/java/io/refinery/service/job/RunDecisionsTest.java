package io.refinery.service.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.RunState;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.CancelRun;
import io.refinery.contracts.stored.ClaimRun;
import io.refinery.contracts.stored.CommitRun;
import io.refinery.contracts.stored.EndRun;
import io.refinery.contracts.stored.QueueRun;
import io.refinery.contracts.stored.ReportRun;
import io.refinery.contracts.stored.RunRequest;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.dataset.DatasetDecisions;
import java.time.Instant;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;

/** The controller's rules, with the clock in hand. */
class RunDecisionsTest {
  private static final String JOB =
      "name: j\nflow: {name: f, source: {file: a.csv}, targets: [{file: b.csv}]}\n";

  private final RunDecisions decisions = new RunDecisions(new DatasetDecisions());
  private Instant now = Instant.parse("2026-01-01T00:00:30Z");
  private CatalogChanges changes = new CatalogChanges(Catalog.EMPTY, now);
  private int version;

  private void save(String more) {
    changes.put(
        EntryKind.DEFINITION,
        "job/default/j",
        new StoredDefinition("job", "default", "j", ++version, JOB + more, 0L));
    pass(0);
  }

  private void pass(int seconds) {
    now = now.plusSeconds(seconds);
    changes = new CatalogChanges(changes.catalog(), now);
    decisions.advance(changes);
  }

  private Verdict ask(SpecificRecord action) {
    return decisions.carryOut("j", new RunRequest("default", action), changes);
  }

  private List<StoredRun> runs() {
    return Runs.of(changes.catalog(), "default", "j");
  }

  private List<RunState> states() {
    return runs().stream().map(Runs::stateOf).toList();
  }

  private String claim(int index) {
    String id = runs().get(index).getId();
    ask(new ClaimRun(id, "instance", "process"));
    return id;
  }

  @Test
  void aRunIsGivenOutOnceAndTheNextWaitsForIt() {
    save("schedule: '* * * * *'");
    pass(30);
    String id = claim(0);
    assertThatThrownBy(() -> claim(0)).isInstanceOf(DeclinedException.class);

    for (int i = 0; i < 20; i++) {
      ask(new ReportRun(id, null, List.of()));
      pass(20);
    }

    assertThat(states()).containsExactly(RunState.RUNNING, RunState.QUEUED);
    assertThatThrownBy(() -> claim(1)).hasMessageContaining("has not ended");
  }

  @Test
  void aSilentRunIsInterruptedAndThenRefusedLeaveToCommit() {
    save("");
    ask(new QueueRun());
    String id = claim(0);
    decisions.takeOver();
    pass(600);
    assertThat(states()).containsExactly(RunState.RUNNING);

    pass(31);

    assertThat(states()).containsExactly(RunState.INTERRUPTED);
    assertThatThrownBy(() -> ask(new CommitRun(id, List.of())))
        .isInstanceOf(DeclinedException.class);
  }

  @Test
  void ofCancelAndCommitTheFirstWins() {
    save("");
    ask(new QueueRun());
    String cancelled = claim(0);
    ask(new CancelRun(1));
    assertThatThrownBy(() -> ask(new CommitRun(cancelled, List.of())))
        .isInstanceOf(DeclinedException.class);
    ask(EndRun.newBuilder().setId(cancelled).setState("FAILED").build());

    ask(new QueueRun());
    ask(new CommitRun(claim(1), List.of()));

    assertThatThrownBy(() -> ask(new CancelRun(2))).hasMessageContaining("being committed");
    assertThat(states()).containsExactly(RunState.CANCELLED, RunState.RUNNING);
  }

  @Test
  void oneTimeComesOnceWhateverElseIsEdited() {
    save("schedule: 2026-01-01T00:05");
    pass(269);
    assertThat(runs()).isEmpty();
    pass(1);
    ask(new CancelRun(1));

    save("schedule: 2026-01-01T00:05\ndescription: edited");
    pass(100_000);

    assertThat(runs()).hasSize(1);
  }

  @Test
  void keepsOnlyTheLatestRunsAndNoneOfADeletedJob() {
    save("");
    for (int number = 1; number <= Limits.RUNS_KEPT + 3; number++) {
      ask(new QueueRun());
      ask(new CancelRun(number));
    }
    assertThat(runs())
        .hasSize(Limits.RUNS_KEPT)
        .first()
        .extracting(StoredRun::getNumber)
        .isEqualTo(4);

    changes.remove(EntryKind.DEFINITION, "job/default/j");
    pass(0);

    assertThat(runs()).isEmpty();
  }
}
