package io.refinery.service.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.DiffReport.DiffCell;
import io.refinery.contracts.report.DiffReport.DiffExample;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.service.flow.Reprocessing;
import io.refinery.testing.TestTopics;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiffAndReprocessIT extends WholeServer {
  @Test
  void saysWhatWouldChangeAndWritesNothing() {
    topics.create(in, 2);
    send(
        "{'n':1,'s':'a'}",
        "{'n':2,'s':' b'}",
        "{'n':3,'s':'c'}",
        "{'n':4,'s':'d'}",
        "{'n':5,'s':'e'}",
        "oops",
        null);
    publish("{op: assert, that: n != 3}");
    awaitCounts(5, 0, 2);
    byte[] edit =
        text(
            "{op: trim, column: s}, {op: assert, id: four, that: n != 4}, {op: filter, drop: n == 5}");

    DiffReport report = control.diffs().diff(name, edit, 1_000);

    assertThat(List.of(report.records(), report.same(), report.changed()))
        .containsExactly(7L, 3L, 1L);
    assertThat(report.examples())
        .extracting(DiffExample::change, DiffExample::origin, DiffExample::cells)
        .containsExactly(
            tuple("changed", in + "/0/1", List.of(new DiffCell(1, "s", "\" b\"", "\"b\""))),
            tuple("newly_rejected", in + "/0/3", List.of()),
            tuple("newly_accepted", in + "/0/2", List.of()),
            tuple("newly_filtered", in + "/0/4", List.of()));
    assertThat(report.examples().get(1).reason()).startsWith("step \"four\"");
    assertThat(control.diffs().diff(name, edit, 3))
        .extracting(DiffReport::records, DiffReport::newlyFiltered)
        .containsExactly(3L, 1L);
    assertThatThrownBy(() -> control.diffs().diff(name, text("{op: typo}"), 10))
        .hasMessageContaining("typo");
    assertThat(control.flows().status(name))
        .extracting(FlowStatus::version, FlowStatus::error)
        .containsExactly(1, null);
    assertThat(topics.read(out)).hasSize(5);
  }

  @Test
  void comparesTheTotalsOfWindowsAndNamesTheStateThatWouldBeReset() {
    topics.create(in, 1);
    send(
        "{'n':1,'at':'2020-03-01T10:00:00Z'}",
        "{'n':2,'at':'2020-03-01T10:01:00Z'}",
        "{'n':3,'at':'2020-03-01T10:01:30Z'}");
    String totals =
        "{op: aggregate, id: totals, window: {size: 1m, time: at}, values: {n: sum(n)}}";
    publish(totals);

    DiffReport report = control.diffs().diff(name, text(totals.replace("sum", "max")), 1_000);

    assertThat(List.of(report.same(), report.changedTotals())).containsExactly(3L, 1L);
    assertThat(report.examples())
        .flatExtracting(DiffExample::cells)
        .containsExactly(new DiffCell(2, "n", "5", "3"));
    assertThat(report.resets()).extracting(Finding::step).containsExactly("totals");
  }

  @Test
  void historyIsRunAgainFromATimeWithFreshStateAndItsRejectsAreSuperseded() {
    long time = Instant.now().minusSeconds(60).toEpochMilli();
    topics.create(in, 2);
    topics.send(
        IntStream.range(0, 5)
            .mapToObj(n -> TestTopics.record(in, 0, time + n, null, "{'n':" + n + "}"))
            .toList());
    String once = "{op: deduplicate, column: n, within: 1h}";
    publish(once + ", {op: assert, that: n % 3 != 0}");
    awaitCounts(3, 0, 2);
    Reprocessing again = new Reprocessing(Instant.ofEpochMilli(time + 2).toString());

    assertThat(control.flows().publish(name, text(once), again).notes().toString())
        .contains("is read again");
    awaitCounts(6, 1, 1);
    assertThat(control.flows().publish(name, text(once), again).version()).isEqualTo(3);
    awaitCounts(9, 1, 1);
    control.close();
    startServer();
    publish(once + ", {op: filter, drop: n < 0}");
    send("{'n':4}", "{'n':5}");

    awaitCounts(10, 2, 1);
    assertThat(topics.values(out, 10).stream().map(row -> row.substring(5, 6)))
        .containsExactly("1242342345".split(""));
    assertThat(topics.read(out)).allSatisfy(record -> assertThat(record.headers()).hasSize(2));
    assertThat(listed(false)).singleElement().asString().contains(in + "/0/0");
    assertThatThrownBy(
            () -> control.flows().publish(name, text(once), new Reprocessing("2999-01-01")))
        .hasMessageContaining("a past date or time");
  }
}
