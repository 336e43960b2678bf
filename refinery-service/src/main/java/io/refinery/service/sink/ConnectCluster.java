package io.refinery.service.sink;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.connectors.ServerAddress;
import io.refinery.contracts.Topics;
import io.refinery.contracts.report.FlowState;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's REST API, as far as sinks need it. */
final class ConnectCluster {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final Pattern EXCEPTION =
      Pattern.compile("(?ms)(?:\\A|^Caused by: )[\\w.$]+: (.*?)(?=\\R\\t|\\z)");
  private static final Pattern NO_LOGIN =
      Pattern.compile("(?m)^(Caused by: )?[\\w.]+\\.(SaslAuthentication|Login)Exception\\b");

  /** A request that was not met: for now, or else for as long as it stays the same. */
  static final class Unmet extends RuntimeException {
    final FlowState state;

    Unmet(FlowState state, String reason) {
      super(reason, null, false, false);
      this.state = state;
    }
  }

  /**
   * A connector as the cluster has it.
   *
   * @param states its own, then those of its tasks
   * @param lacksLogin whether it has failed only because its worker could not log in to Kafka
   */
  record Connector(
      Map<String, String> settings,
      List<String> states,
      @Nullable String failure,
      boolean lacksLogin) {
    boolean isPaused() {
      return states.get(0).equals("PAUSED");
    }

    boolean isRunning() {
      return states.size() > 1 && states.stream().allMatch("RUNNING"::equals);
    }
  }

  private final @Nullable ServerAddress address;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(5))
          .build();

  ConnectCluster(@Nullable String url) {
    address = url == null ? null : ServerAddress.parse(url, "refinery.connect.url", 8083);
  }

  /** Those that serve flows, by name. */
  Map<String, Connector> connectors() {
    Map<String, Connector> connectors = new HashMap<>();
    for (Map.Entry<String, JsonNode> each :
        call("GET", "connectors?expand=status&expand=info", null).properties()) {
      if (Topics.isSink(each.getKey())) {
        connectors.put(each.getKey(), read(each.getValue()));
      }
    }
    return connectors;
  }

  void put(String name, Map<String, String> settings) {
    requireSink(requireNonNull(settings.get("connector.class")));
    call("PUT", "connectors/" + name + "/config", settings);
  }

  void setPaused(String name, boolean paused) {
    call("PUT", "connectors/" + name + (paused ? "/pause" : "/resume"), null);
  }

  void restartFailed(String name) {
    call("POST", "connectors/" + name + "/restart?includeTasks=true&onlyFailed=true", null);
  }

  void delete(String name) {
    call("DELETE", "connectors/" + name, null);
  }

  private void requireSink(String wanted) {
    List<String> sinks = new ArrayList<>();
    for (JsonNode plugin : call("GET", "connector-plugins", null)) {
      if (plugin.path("type").asText().equals("sink")) {
        sinks.add(plugin.path("class").asText());
      }
    }
    if (sinks.stream()
        .noneMatch(
            each -> ("." + each).matches(".*\\." + Pattern.quote(wanted) + "(Connector)?"))) {
      throw new Unmet(
          FlowState.FAILED,
          "Kafka Connect has no sink " + wanted + "; install its plugin, or name one of " + sinks);
    }
  }

  private static Connector read(JsonNode connector) {
    Map<String, String> settings = new HashMap<>();
    connector
        .at("/info/config")
        .properties()
        .forEach(each -> settings.put(each.getKey(), each.getValue().asText()));
    List<JsonNode> parts = new ArrayList<>();
    parts.add(connector.at("/status/connector"));
    connector.at("/status/tasks").forEach(parts::add);
    List<String> traces =
        parts.stream()
            .filter(part -> part.path("state").asText().equals("FAILED"))
            .map(part -> part.path("trace").asText())
            .toList();
    return new Connector(
        settings,
        parts.stream().map(part -> part.path("state").asText()).toList(),
        traces.isEmpty() ? null : causeIn(traces.get(0)),
        !traces.isEmpty() && traces.stream().allMatch(NO_LOGIN.asPredicate()));
  }

  /** The first message of a stack trace that is not the worker's own wrapping. */
  private static String causeIn(String trace) {
    return EXCEPTION
        .matcher(trace)
        .results()
        .map(found -> found.group(1).strip())
        .filter(
            message ->
                !message.startsWith("Exiting WorkerSinkTask")
                    && !message.startsWith("Tolerance exceeded"))
        .findFirst()
        .orElse(trace.lines().findFirst().orElse("the worker's log has the cause"));
  }

  private JsonNode call(String method, String path, @Nullable Map<String, String> body) {
    if (address == null) {
      throw new Unmet(
          FlowState.WAITING, "the server has no Kafka Connect cluster; set refinery.connect.url");
    }
    try {
      HttpRequest request =
          address
              .request(path)
              .timeout(PATIENCE)
              .header("Content-Type", "application/json")
              .method(
                  method,
                  HttpRequest.BodyPublishers.ofString(
                      body == null ? "" : JSON.writeValueAsString(body)))
              .build();
      HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
      if (reply.statusCode() == 400) {
        throw new Unmet(FlowState.FAILED, JSON.readTree(reply.body()).path("message").asText());
      } else if (reply.statusCode() >= 300) {
        throw new Unmet(
            FlowState.WAITING,
            "Kafka Connect at " + address + " answers with status " + reply.statusCode());
      }
      return JSON.readTree(reply.body());
    } catch (IOException e) {
      throw new Unmet(
          FlowState.WAITING, "Kafka Connect at " + address + " is starting, or does not answer");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Unmet(FlowState.WAITING, "the server is stopping");
    }
  }
}
