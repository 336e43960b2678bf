package io.refinery.service.api;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The packaged service, as a process. */
record Service(Process process, int port, Path log) implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Service start(String bootstrap, Path data, String... more) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Xmx256m", "-Dquarkus.http.port=" + port));
    command.addAll(
        List.of("-Drefinery.kafka.bootstrap.servers=" + bootstrap, "-Drefinery.data=" + data));
    command.add("-Drefinery.workspace=" + data.resolve("workspace"));
    command.addAll(List.of(more));
    command.addAll(
        List.of("-Drefinery.exit-with-parent=true", "-jar", "target/quarkus-app/quarkus-run.jar"));
    Path log = Files.createDirectories(data).resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    return new Service(builder.start(), port, log);
  }

  Service awaitReady() {
    await()
        .atMost(Duration.ofMinutes(2))
        .failFast(() -> !process.isAlive())
        .ignoreExceptions()
        .until(() -> call("GET", "/q/health/ready", "").statusCode() == 200);
    return this;
  }

  HttpResponse<String> call(String method, String path, String body, String... headers)
      throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP.send(
        request.method(method, HttpRequest.BodyPublishers.ofString(body)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  JsonNode get(String path) throws Exception {
    return new ObjectMapper().readTree(call("GET", path, "").body());
  }

  /** Does what {@code kill -9} does. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
