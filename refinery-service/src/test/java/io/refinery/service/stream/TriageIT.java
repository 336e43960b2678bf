package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.report.RejectGroups;
import io.refinery.contracts.report.SettlementReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.value.Json;
import io.refinery.service.reject.RejectService;
import io.refinery.service.reject.Selection;
import io.refinery.testing.TestTopics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TriageIT extends WholeServer {
  private final String validate = "{op: validate, column: code, dataset: " + name + "}";

  @BeforeEach
  void loadCodes() {
    control.datasets().load(name, csv("code,label\nA,first\n"));
  }

  @Test
  void valuesAreGroupedAddedToTheReferenceAndReplayedOnce() {
    topics.create(in, 2);
    send(
        "{'id':1,'code':' B'}",
        "{'id':1,'code':'B'}",
        "{'id':2,'code':'B'}",
        "{'id':3,'code':'007'}",
        "{'id':4,'code':'A'}");
    publish("{op: trim, column: code}, {op: deduplicate, column: id, within: 1h}, " + validate);
    awaitCounts(1, 1, 3);
    RejectService rejectService = control.rejectService();

    assertThat(rejectService.groups(name, Selection.ALL).groups())
        .extracting(RejectGroups.RejectGroup::value, RejectGroups.RejectGroup::count)
        .containsExactly(tuple("B", 2L), tuple("007", 1L));
    assertThat(rejectService.allow(name, values("B")).outcome())
        .isEqualTo(Verdict.Outcome.ACCEPTED);
    assertThat(rejectService.replay(name, Selection.ALL))
        .isEqualTo(new SettlementReport(3, 2, 0, 0, 0, 1, 0));
    assertThat(listed(false)).singleElement().asString().contains("007");
    assertThat(rejectService.replay(name, values("B")).records()).isZero();

    rejectService.allow(name, Selection.ALL);
    assertThat(rejectService.allow(name, Selection.ALL).outcome())
        .isEqualTo(Verdict.Outcome.UNCHANGED);
    rejectService.replay(name, Selection.ALL);
    awaitCounts(4, 1, 0);
    assertThat(topics.values(out, 4))
        .containsExactly(
            "{'id':4,'code':'A'}",
            "{'id':1,'code':'B'}",
            "{'id':2,'code':'B'}",
            "{'id':3,'code':'007'}");
    assertThat(topics.read(in)).hasSize(5);
    assertThat(listed(false)).isEmpty();
  }

  @Test
  void correctionsAndDiscardsStayOnRecordAndOldNewsIsSuperseded() {
    topics.create(in, 1, Map.of("cleanup.policy", "compact"));
    send("{'code':'old'}", "{'code':'a'}", "oops", "{'code':'Z'}", "{'code':'Y'}");
    topics.send(in, 0, "k0", "{'code':'A','newer':true}");
    publish(validate);
    awaitCounts(1, 0, 5);
    RejectService rejectService = control.rejectService();
    assertThat(rejectService.discard(name, values("Z")).discarded()).isOne();

    byte[] export =
        String.join("\r\n", listed(false))
            .replaceAll(
                "\"record\":(\\{\"code\":\"(old|a)\"}|\"oops\")", "\"record\":{\"code\":\"A\"}")
            .replace("{\"code\":\"Y\"}", "{\"code\":\"X\"}")
            .getBytes(UTF_8);
    assertThat(rejectService.replayCorrected(name, export))
        .isEqualTo(new SettlementReport(4, 2, 0, 1, 0, 1, 0));
    assertThat(rejectService.replayCorrected(name, export))
        .isEqualTo(new SettlementReport(4, 0, 0, 0, 0, 1, 3));

    awaitCounts(3, 2, 1);
    assertThat(topics.read(out, 3))
        .extracting(record -> TestTopics.text(record.key()))
        .containsExactly("k0", "k1", "k2");
    assertThat(listed(false))
        .singleElement()
        .asString()
        .contains(TestTopics.json("'record':{'code':'X'},'original':{'code':'Y'}"));
    assertThat(listed(true).stream().map(line -> (Map<?, ?>) Json.parse(line)))
        .extracting(line -> line.get("settled"), line -> line.get("original"))
        .containsExactly(
            tuple("discarded", null),
            tuple("superseded", Map.of("code", "old")),
            tuple("out", Map.of("code", "a")),
            tuple("out", "oops"));
    assertThatThrownBy(() -> rejectService.replayCorrected(name, "{\"record\":{}}".getBytes(UTF_8)))
        .hasMessageContaining("line 1 of the corrections lacks");
    control.flows().setPaused(name, true);
    assertThatThrownBy(() -> rejectService.replay(name, Selection.ALL))
        .hasMessageContaining("is paused");
  }

  @Test
  void twoReplaysAtOnceSettleEachOfManyRejectsOnce() {
    int count = 12_000;
    topics.create(in, 2);
    topics.send(
        IntStream.range(0, count)
            .mapToObj(n -> TestTopics.record(in, n % 2, null, null, "{'n':" + n + ",'code':'B'}"))
            .toList());
    publish(validate);
    awaitCounts(0, 0, count);

    control.datasets().add(name, csv("code\nB\n"));
    CompletableFuture<SettlementReport> other =
        CompletableFuture.supplyAsync(() -> control.rejectService().replay(name, Selection.ALL));
    SettlementReport own = control.rejectService().replay(name, Selection.ALL);

    assertThat(own.out() + other.join().out()).isEqualTo(count);
    awaitCounts(count, 0, 0);
    assertThat(Set.copyOf(topics.values(out, count))).hasSize(count);
  }

  @Test
  void groupsAreSettledAsTheyWereListedAndNoOthers() {
    topics.create(in, 1);
    String whole = "{'code':'A','note':'" + "x".repeat(200) + "'}";
    send(whole.substring(0, 21), whole.substring(0, 210), "{'code':null}", "{'code':'null'}");
    publish(validate);
    awaitCounts(0, 0, 4);
    RejectService rejectService = control.rejectService();
    RejectGroups listed = rejectService.groups(name, Selection.ALL);
    assertThat(listed.groups()).hasSize(4);
    send(whole.substring(0, 21), "{'code':null}");
    awaitCounts(0, 0, 6);

    Selection cutShort = Selection.shown(Set.of(listed.groups().get(0).id()), listed.asOf());
    Selection missing = Selection.shown(Set.of(listed.groups().get(2).id()), listed.asOf());
    assertThat(rejectService.discard(name, cutShort).records()).isOne();
    assertThat(rejectService.discard(name, cutShort).records()).isZero();
    assertThat(rejectService.replay(name, missing).records()).isOne();
    assertThat(listed(true)).singleElement().asString().contains(in + "/0/0");
  }

  @Test
  void keysAreAddedAsTheStepComparesThemEvenByTwoAtOnce() {
    topics.create(in, 1);
    send(
        "{'code':'KAYAK'}",
        "{'code':'Kayak'}",
        "{'code':'Kayak'}",
        "{'code':'kayak'}",
        "{'code':42}",
        "{'code':42.0}",
        "{'code':'1.1'}",
        "{'code':'1.10'}");
    publish(
        "{op: validate, column: code, dataset: %1$s, ignore_case: true}, {op: join, dataset: %1$s, keys: {code: code}, ignore_case: true}"
            .formatted(name));
    awaitCounts(0, 0, 8);

    CompletableFuture<Verdict> other =
        CompletableFuture.supplyAsync(() -> control.rejectService().allow(name, Selection.ALL));
    control.rejectService().allow(name, Selection.ALL);
    other.join();
    control.rejectService().replay(name, Selection.ALL);

    awaitCounts(8, 0, 0);
    assertThat(control.datasets().show(name).rows()).isEqualTo(1 + 4);
    assertThat(topics.read(out)).hasSize(8);
  }

  @Test
  void aKeyThatALaterJoinWouldMatchTwiceIsRefused() {
    topics.create(in, 1);
    send("{'code':'a'}");
    publish(
        validate + ", {op: join, dataset: " + name + ", keys: {code: code}, ignore_case: true}");
    awaitCounts(0, 0, 1);

    assertThatThrownBy(() -> control.rejectService().allow(name, Selection.ALL))
        .hasMessageContaining("would write its rows twice");
    assertThat(control.datasets().show(name).rows()).isOne();
  }

  private static Selection values(String value) {
    return new Selection(null, null, null, Set.of(value), Set.of());
  }
}
