package io.refinery.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Up;
import io.refinery.testing.FreePorts;
import io.refinery.testing.Needs;
import io.refinery.testing.Running;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes the demo, and is asked every query of the dashboards and alerts. */
@Tag("long")
class DashboardsIT {
  private static final Pattern METRIC = Pattern.compile("\\b(?:refinery|jvm|http_server)_\\w+");

  /** What the demo lacks: a sink, a monitor that is breached, an edit, and a flow that fails. */
  private static final String WATCHED =
      """
      name: watched
      source: {topic: demo.orders}
      steps: [{op: formula, column: edit, expression: "%d"}]
      targets: [{topic: watched}, {file: watched.jsonl, roll: 1s}]
      monitors: [{type: volume, window: 5s, above: 1}]
      """;

  private static final String FAILING =
      """
      name: failing
      source: {topic: demo.orders}
      profile: false
      steps: [{op: convert, column: country, to: integer, on_error: fail}]
      targets: [{topic: failing}]
      """;

  private static final String SETTINGS =
      """
      global: {scrape_interval: 3s, evaluation_interval: 3s}
      rule_files: ["%s"]
      scrape_configs:
        - {job_name: refinery-service, metrics_path: /q/metrics, static_configs: [{targets: ["127.0.0.1:%s"]}]}
        - {job_name: refinery-profiles, metrics_path: /q/metrics, static_configs: [{targets: ["127.0.0.1:%s"]}]}
      """;

  @TempDir Path folder;
  private final String address = "127.0.0.1:" + FreePorts.take(1)[0];

  @Test
  void everyPanelHasDataAndTheRightAlertsFire() throws Exception {
    Needs.program("prometheus", "prometheus");
    try (Up up = new Up(Built.in(folder), "demo");
        Running prometheus = scrape(up)) {
      up.await("the demo's orders", () -> up.get("flows").at("/0/counts/in").asLong() > 0);
      up.publish("watched", WATCHED.formatted(1));
      up.publish("failing", FAILING);
      up.awaitStatus("watched", "to write", status -> Counts.of(status).out() > 0);
      up.publish("watched", WATCHED.formatted(2));

      assertThat(prometheus.process().isAlive()).as(prometheus.err()).isTrue();
      Set<String> expected = Set.of("RefineryFlowFailed", "RefineryMonitorBreached");
      up.await("the alerts", this::firing, names -> names.containsAll(expected));
      List<String> queries = panelQueries();
      assertThat(queries).isNotEmpty();
      up.await("every panel to have data", () -> dropThoseWithData(queries), List::isEmpty);

      assertThat(firing()).isEqualTo(expected);
      assertThat(ask("rules").at("/groups/0/rules"))
          .isNotEmpty()
          .allSatisfy(
              rule -> {
                assertThat(rule.path("health").asText()).isEqualTo("ok");
                assertThat(
                        METRIC
                            .matcher(rule.path("query").asText())
                            .results()
                            .map(MatchResult::group))
                    .noneMatch(metric -> values(metric).isEmpty());
              });
      assertThat(values("namespace:refinery_running_lag:sum")).hasSize(1);
      up.post("flows/demo-orders/pause");
      up.await("the counters to agree with the status", () -> agree(up.status("demo-orders")));
    }
  }

  private Running scrape(Up up) throws IOException {
    up.await(
        "the profile service", () -> Files.exists(folder.resolve(".refinery/pids/profiler.pid")));
    String pid = String.valueOf(up.child("profiler").pid());
    String profilesPort =
        Running.start(folder, List.of("ps", "-ww", "-o", "args=", "-p", pid))
            .result()
            .replaceFirst("(?s).*quarkus\\.http\\.port=(\\d+).*", "$1");
    Files.writeString(
        folder.resolve("prometheus.yml"),
        SETTINGS.formatted(
            Built.ROOT.resolve("helm/alerts.yaml"), up.refinery().port(), profilesPort));
    return Running.start(
        folder,
        List.of(
            "prometheus",
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=series",
            "--web.listen-address=" + address));
  }

  private static List<String> panelQueries() throws IOException {
    List<String> queries = new ArrayList<>();
    try (Stream<Path> files = Files.list(Built.ROOT.resolve("helm/dashboards"))) {
      for (Path file : files.toList()) {
        queries.addAll(Http.json(Files.readString(file)).path("panels").findValuesAsText("expr"));
      }
    }
    return queries;
  }

  /** Each is sent as Grafana would send it, for either of two flows. */
  private List<String> dropThoseWithData(List<String> queries) {
    queries.removeIf(
        query ->
            Stream.of("demo-orders", "watched")
                .map(flow -> query.replace("$flow", flow))
                .map(each -> each.replace("$namespace", ".*").replace("$__rate_interval", "1m"))
                .anyMatch(each -> !values(each).isEmpty()));
    return queries;
  }

  private boolean agree(JsonNode status) {
    String query = "refinery_records_total{flow=\"demo-orders\", fate=\"%s\"}";
    return Stream.of("out", "filtered", "rejected")
        .allMatch(
            fate ->
                values(query.formatted(fate))
                    .equals(List.of(status.at("/counts/" + fate).asText())));
  }

  private Set<String> firing() {
    Set<String> names = new TreeSet<>();
    for (JsonNode alert : ask("alerts").path("alerts")) {
      if (alert.path("state").asText().equals("firing")) {
        names.add(alert.at("/labels/alertname").asText());
      }
    }
    return names;
  }

  /** The finite values that a query gives. */
  private List<String> values(String query) {
    return ask("query?query=" + URLEncoder.encode(query, UTF_8))
        .path("result")
        .valueStream()
        .map(series -> series.at("/value/1").asText())
        .filter(value -> !value.matches("NaN|.Inf"))
        .toList();
  }

  private JsonNode ask(String path) {
    return Http.get("http://" + address + "/api/v1/" + path).body().path("data");
  }
}
