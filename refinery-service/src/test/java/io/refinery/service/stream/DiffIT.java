package io.refinery.service.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.DiffReport.DiffCell;
import io.refinery.contracts.report.DiffReport.DiffExample;
import io.refinery.contracts.report.FlowStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiffIT extends WholeServer {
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
}
