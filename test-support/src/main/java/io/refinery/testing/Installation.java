package io.refinery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Refinery as a user drives it, by its command, in a folder and on ports of its own.
 *
 * @param command what stands for the word {@code refinery}
 */
public record Installation(
    List<String> command, Path folder, int port, int kafkaPort, int registryPort) {

  public static Installation onFreePorts(List<String> command, Path folder) {
    int[] ports = FreePorts.take(3);
    return new Installation(command, folder, ports[0], ports[1], ports[2]);
  }

  /** The same place, run by another command. */
  public Installation runBy(List<String> other) {
    return new Installation(other, folder, port, kafkaPort, registryPort);
  }

  /** The same, with more environment variables, each as {@code NAME=value}. */
  public Installation with(String... variables) {
    return runBy(
        Stream.of(List.of("env"), List.of(variables), command).flatMap(List::stream).toList());
  }

  public String bootstrap() {
    return "127.0.0.1:" + kafkaPort;
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Runs {@code up} without the profile service, and returns once it is ready. */
  public Running up() {
    return serve("up", "--no-profiles").awaitOutput("ready");
  }

  public Running upWithProfiles() {
    return serve("up").awaitOutput("ready");
  }

  /** Starts {@code up} or {@code demo} on this installation's ports. */
  public Running serve(String... arguments) {
    return start(
        List.of(arguments),
        List.of("--port=" + port, "--kafka-port=" + kafkaPort, "--registry-port=" + registryPort));
  }

  /** Runs a command that needs the server, and gives its output. */
  public String ask(String... arguments) {
    return begin(arguments).result();
  }

  /** Starts a command that needs the server. */
  public Running begin(String... arguments) {
    return start(List.of(arguments), List.of("--server=" + url()));
  }

  /** Starts a command that needs no server. */
  public Running local(String... arguments) {
    return start(List.of(arguments), List.of());
  }

  public void publish(String flow) throws IOException {
    ask("publish", Files.writeString(folder.resolve("flow.yaml"), flow).toString());
  }

  /** Asks over HTTP, which is light enough to be done again and again. */
  public JsonNode status(String flow) throws IOException {
    return new ObjectMapper().readTree(get("/api/flows/" + flow + "/status"));
  }

  public String get(String path) throws IOException {
    try (InputStream body = URI.create(url() + path).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private Running start(List<String> arguments, List<String> options) {
    return Running.start(
        folder, Stream.of(command, arguments, options).flatMap(List::stream).toList());
  }
}
