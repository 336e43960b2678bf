package io.refinery.system.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Counts;
import io.refinery.system.harness.Http;
import io.refinery.system.harness.Up;
import io.refinery.testing.Running;
import io.refinery.testing.TestDatabase;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The ways to give Refinery input, each of which returns what it said. Steps and other parts of a
 * flow are YAML. In rows and text files, single quotes stand for double ones.
 */
final class Trials {
  static final String HEAP = "512m";

  final Up up;
  final Path workspace;
  private int made;

  Trials(Up up) throws IOException {
    this.up = up;
    workspace = Files.createDirectories(up.folder().resolve(".refinery/workspace"));
  }

  /** The reply's body, whatever its status. */
  JsonNode api(String method, String path, Object body) {
    return Http.call(method, up.refinery().url() + "/api/" + path, body).body();
  }

  Path file(String ending, byte[] content) throws IOException {
    return Files.write(workspace.resolve(name() + "." + ending), content);
  }

  Path file(String ending, String content) throws IOException {
    return file(ending, TestTopics.json(content).getBytes(UTF_8));
  }

  /** A file with so many MiB of one character between its head and its tail. */
  Path file(String ending, String head, int mebibytes, char filler, String tail)
      throws IOException {
    Path file = file(ending, head);
    byte[] mebibyte = String.valueOf(filler).repeat(1 << 20).getBytes(UTF_8);
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
      for (int i = 0; i < mebibytes; i++) {
        out.write(mebibyte);
      }
      out.write(TestTopics.json(tail).getBytes(UTF_8));
    }
    return file;
  }

  /** Lengthens a file with zeros, which take no room on the disk. */
  static Path padded(Path file, long mebibytes) throws IOException {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.setLength(mebibytes << 20);
    }
    return file;
  }

  String dataset(String csv) {
    String name = name();
    up.ask("PUT", "datasets/" + name + "?file=rows.csv", csv);
    return name;
  }

  /** The editor's view of the rows that are rejected at the last step. */
  JsonNode sheet(Path file, String... steps) {
    Map<String, Object> view =
        Map.of(
            "flow",
            flow("trial", file, "", steps),
            "steps",
            steps.length,
            "sample",
            "first",
            "take",
            0);
    Map<String, Object> window =
        Map.of("show", "rejected", "row", 0, "rows", 5, "column", 0, "columns", 0);
    return api("POST", "projects/default/editor/preview", Map.of("view", view, "window", window));
  }

  /** The problems and the reasons for rejects that the editor shows. */
  String read(Path file, String... steps) {
    JsonNode sheet = sheet(file, steps);
    if (!sheet.has("grid")) {
      return sheet.toString();
    }
    return Stream.of("message", "fix", "reason")
        .flatMap(field -> sheet.findValuesAsText(field).stream())
        .collect(joining("; "));
  }

  String row(String row, String... steps) throws IOException {
    return read(file("jsonl", row + "\n"), steps);
  }

  String formula(String expression) throws IOException {
    return row("{'a':'x','n':1}", "{op: formula, column: b, expression: \"" + expression + "\"}");
  }

  /** Publishes a flow with these keys, whose source topic has its name. */
  JsonNode publish(String name, String keys) {
    String target = keys.contains("targets:") ? "" : "targets: [{topic: " + name + ".out}], ";
    String flow = "{name: %s, profile: false, source: {topic: %s}, %s%s}";
    return api("PUT", "flows/" + name, flow.formatted(name, name, target, keys));
  }

  JsonNode publish(String keys) {
    return publish(name(), keys);
  }

  /** Compressed, so that the broker takes a record that is large only once it is unpacked. */
  void send(String topic, List<String> rows) throws Exception {
    up.kafka().create(topic, 1, Map.of());
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            up.bootstrap(),
            "compression.type",
            "zstd",
            "max.in.flight.requests.per.connection",
            1,
            "max.request.size",
            20_000_000);
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (var sent :
          rows.stream()
              .map(row -> producer.send(new ProducerRecord<>(topic, TestTopics.json(row))))
              .toList()) {
        sent.get();
      }
    }
  }

  /** Streams the rows, and gives the flow's name once it has so many rejects. */
  String rejecting(List<String> rows, int rejects, String keys) throws Exception {
    String name = name();
    send(name, rows);
    JsonNode verdict = publish(name, keys);
    if (!verdict.path("version").isInt()) {
      throw new AssertionError("the flow was not accepted: " + verdict);
    }
    up.awaitStatus(name, "to reject", status -> Counts.of(status).rejected() >= rejects);
    return name;
  }

  /** A flow's groups of rejects, once it has some. The flow is then deleted. */
  JsonNode groups(String flow) {
    JsonNode groups =
        up.await(
            "a reject",
            () -> up.get("flows/" + flow + "/rejects/groups"),
            found -> !found.path("groups").isEmpty());
    api("DELETE", "flows/" + flow + "?force=true", "");
    return groups;
  }

  /** Streams a row, and gives the reason for which it is rejected. */
  String stream(String row, String keys) throws Exception {
    return groups(rejecting(List.of(row), 1, keys)).at("/groups/0/reason").asText();
  }

  /** The registry's answer to a new version of a subject. */
  JsonNode register(String subject, Map<String, Object> schema) {
    return Http.call("POST", up.registryUrl() + "/subjects/" + subject + "/versions", schema)
        .body();
  }

  /** Streams a record of a registered schema, and gives the reason for which it is rejected. */
  String stream(String format, JsonNode registered, String payload) throws Exception {
    String name = name();
    up.kafka().create(name, 1, Map.of());
    String flow =
        "{name: %1$s, profile: false, source: {topic: %1$s, format: %2$s}, targets: [{topic: %1$s.out, format: json}]}";
    up.publish(name, flow.formatted(name, format));
    ByteBuffer value = ByteBuffer.allocate(5 + payload.length()).put((byte) 0);
    value.putInt(registered.required("id").asInt()).put(payload.getBytes(UTF_8));
    try (TestTopics topics = new TestTopics(up.bootstrap())) {
      topics.send(List.of(new ProducerRecord<>(name, value.array())));
    }
    return groups(name).at("/groups/0/reason").asText();
  }

  /** All that a command prints in a small heap. */
  String command(Object... arguments) {
    return commandWith(List.of(), arguments);
  }

  /** What {@code refinery run} prints, after the reasons for its first rejects. */
  String run(Path file, String target, String... steps) throws IOException {
    return runWith(List.of(), file, target, steps);
  }

  /** The same for a table, whose target is given these keys. */
  String write(TestDatabase database, String rows, String keys, String... steps)
      throws IOException {
    List<String> variables = List.of("REFINERY_CONNECTION_DB=" + database.url());
    return runWith(variables, file("jsonl", rows), "{connection: db, " + keys + "}", steps);
  }

  /** Saves a job that reads the file, and gives the path of its runs. */
  String job(Path file, String targets, String... steps) {
    String name = name();
    String path = "projects/default/jobs/" + name;
    up.ask("PUT", path, "{name: %s, flow: %s}".formatted(name, flow(name, file, targets, steps)));
    return path + "/runs";
  }

  JsonNode ended(String run) {
    return up.await(
        "the run to end",
        () -> up.get(run),
        report -> !report.path("state").asText().matches("queued|running"));
  }

  private String runWith(List<String> variables, Path file, String target, String... steps)
      throws IOException {
    Path flow = file("yaml", flow("trial", file, target, steps).getBytes(UTF_8));
    Path rejects = file("jsonl", "");
    String said = commandWith(variables, "run", flow, "--rejects", rejects);
    try (Stream<String> lines = Files.lines(rejects)) {
      return lines.limit(5).map(line -> Http.json(line).path("reason").asText()).toList() + said;
    }
  }

  private String commandWith(List<String> variables, Object... arguments) {
    List<String> command =
        new ArrayList<>(List.of("env", "REFINERY_SERVER=" + up.refinery().url()));
    command.addAll(variables);
    command.addAll(Built.withHeap(workspace, HEAP).command());
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    Running running = Running.start(workspace, command);
    running.process().onExit().join();
    String said = running.err() + running.out();
    if (said.contains("OutOfMemory")) {
      throw new AssertionError(said);
    }
    return said;
  }

  private static String flow(String name, Path file, String targets, String... steps) {
    return "{name: %s, source: {file: %s}, steps: [%s]%s}"
        .formatted(
            name,
            file.getFileName(),
            String.join(", ", steps),
            targets.isEmpty() ? "" : ", targets: [" + targets + "]");
  }

  private String name() {
    return "trial-" + made++;
  }
}
