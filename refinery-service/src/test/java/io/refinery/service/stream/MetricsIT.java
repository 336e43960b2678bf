package io.refinery.service.stream;

import static io.refinery.testing.TestTopics.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Meter;
import io.refinery.service.reject.Selection;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MetricsIT extends WholeServer {
  private static final String STEPS =
      """
      {op: convert, id: count, column: n, to: integer},
      {op: formula, id: share, column: s, expression: 10 / n},
      {op: validate, id: known, column: code, dataset: %s},
      {op: deduplicate, id: once, column: n, within: 1h}""";

  @Test
  void countsByStepAndReasonAndNeverCountsDown() {
    topics.create(in, 1);
    control.datasets().load(name, csv("code\na\nb\n"));
    send(
        "{'n':1,'code':'a'}",
        "{'n':1,'code':'b'}",
        "{'n':'secret is not in here','code':'a'}",
        "{'n':0,'code':'a'}",
        "{'n':1,'code':'secret'}",
        "secret");
    publish(STEPS.formatted(name));
    Map<String, Double> ended =
        Map.of(
            "records out", 1.0,
            "records rejected", 4.0,
            "rows.filtered once", 1.0,
            "rejects invalid count", 1.0,
            "rejects arithmetic share", 1.0,
            "rejects not_in_dataset known", 1.0,
            "rejects unreadable source", 1.0);
    awaitShown(ended);
    awaitShown(Map.of("rejects.open known", 1.0, "dataset.rows", 2.0, "dataset.version", 1.0));
    assertThat(meters.get("refinery.flow.latency").timer().count()).isPositive();
    assertThat(shown()).containsKey("dataset.age.seconds");
    assertThat(meters.getMeters().stream().map(Meter::getId).toList().toString())
        .doesNotContain("secret");

    control.rejectService().discard(name, Selection.ALL);
    awaitShown(Map.of("rejects.open known", 0.0, "records filtered", 5.0));
    assertThat(shown()).containsAllEntriesOf(ended);
  }

  /** What is deleted takes its meters with it. */
  @AfterEach
  @Override
  void deleteFlow() {
    super.deleteFlow();
    control.datasets().delete(name, false);
    eventually().untilAsserted(() -> assertThat(shown()).isEmpty());
  }

  private void awaitShown(Map<String, Double> figures) {
    eventually().untilAsserted(() -> assertThat(shown()).containsAllEntriesOf(figures));
  }

  /** The meters of this test's flow and dataset, each by its name and its other labels' values. */
  private Map<String, Double> shown() {
    return meters.getMeters().stream()
        .filter(meter -> meter.getId().getTags().toString().contains(name))
        .collect(
            Collectors.toMap(this::title, meter -> meter.measure().iterator().next().getValue()));
  }

  private String title(Meter meter) {
    return meter.getId().getName().substring("refinery.".length())
        + meter.getId().getTags().stream()
            .filter(tag -> !tag.getValue().equals(name))
            .map(tag -> " " + tag.getValue())
            .collect(Collectors.joining());
  }
}
