package io.refinery.benchmark.comparison;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.testing.Installation;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The service's API. A command would start a JVM while its flow is being timed. */
final class Service {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Installation refinery;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private @Nullable Path products;

  Service(Installation refinery) {
    this.refinery = refinery;
  }

  Jvm process(String name) {
    return Jvm.server(refinery, name);
  }

  /** The servers that work for a flow. */
  List<Jvm> processes(boolean profiled) {
    return (profiled ? Stream.of("service", "profiler") : Stream.of("service"))
        .map(this::process)
        .toList();
  }

  /** Makes this the only reference that the service holds. */
  void useProducts(Path file) throws IOException {
    if (products == null || Files.mismatch(products, file) >= 0) {
      load("products", file);
      products = file;
    }
  }

  void load(String dataset, Path file) {
    refinery.ask("dataset", "load", dataset, file.toString());
  }

  void publish(String flow, String text) throws IOException, InterruptedException {
    send(
        request(flow)
            .header("Content-Type", "application/yaml")
            .PUT(HttpRequest.BodyPublishers.ofString("name: " + flow + "\n" + text)));
  }

  void delete(String flow) throws IOException, InterruptedException {
    send(request(flow + "?force=true").DELETE());
  }

  /** The flow's counts, once it has settled this many records. */
  JsonNode awaitCounts(String flow, long records) {
    JsonNode status =
        Contender.patiently()
            .until(
                () -> refinery.status(flow),
                now ->
                    now.path("state").asText().equals("failed")
                        || (now.at("/counts/in").asLong() >= records
                            && now.at("/counts/pending").asLong() == 0));
    if (status.at("/counts/in").asLong() != records) {
      throw new IllegalStateException(status + " does not count " + records + " records");
    }
    return status.path("counts");
  }

  /** Waits until a view of the flow's profile counts these rows, and fails if it counts more. */
  void awaitProfile(String flow, String view, long rows, Duration poll) {
    String path = "/api/flows/" + flow + "/profile" + view;
    long found =
        Contender.patiently()
            .pollInterval(poll)
            .ignoreExceptions()
            .until(() -> rowsIn(JSON.readTree(refinery.get(path))), counted -> counted >= rows);
    if (found != rows) {
      throw new IllegalStateException(path + " has " + found + " rows, not " + rows);
    }
  }

  /** The text of a schema in the registry. */
  String schema(int id) {
    try {
      URI address =
          URI.create("http://127.0.0.1:" + refinery.registryPort() + "/schemas/ids/" + id);
      return JSON.readTree(send(HttpRequest.newBuilder(address))).path("schema").asText();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("the registry did not give schema " + id, e);
    }
  }

  private static long rowsIn(JsonNode answer) {
    return answer.isArray()
        ? answer.findValues("rows").stream().mapToLong(JsonNode::asLong).sum()
        : answer.path("rows").asLong();
  }

  private HttpRequest.Builder request(String flow) {
    return HttpRequest.newBuilder(URI.create(refinery.url() + "/api/flows/" + flow));
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() >= 300) {
      throw new IllegalStateException(response + ": " + response.body());
    }
    return response.body();
  }
}
