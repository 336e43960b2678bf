package io.refinery.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refinery.system.harness.Built;
import io.refinery.testing.Installation;
import io.refinery.testing.Running;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example plugin, a block and a script, in each kind of process that runs flows. */
class ExamplePluginIT {
  private static final String BLOCK =
      """
      name: book_number
      description: Writes an ISBN in full.
      technology: java
      inputs: {column: {type: column}}
      code: to_isbn13
      """;
  private static final String STEPS =
      """
      steps:
        - {op: remove_invalid, column: book, meaning: isbn}
        - {op: book_number, column: book}
        - {op: formula, column: known, expression: is_isbn(book)}
        - {op: script, code: 'function transform(row) { return {...row, prefix: row.book.slice(0, 3)}; }'}
        - {op: filter, keep: "prefix == '978'"}
      """;
  private static final List<String> BOOKS =
      List.of("{\"book\":\"0-306-40615-2\"}", "{\"book\":\"0-306-40615-3\"}");
  private static final String REFINED =
      "{\"book\":\"9780306406157\",\"known\":true,\"prefix\":\"978\"}";

  @TempDir private Path folder;

  @Test
  void addsAStepAFunctionAndAMeaningToRunsJobsAndStreams() throws Exception {
    Running.start(folder, List.of(Built.ROOT.resolve("examples/plugin/build").toString(), "mine"))
        .result();
    Installation plain = Built.briefly(folder);
    List<String> command = new ArrayList<>(List.of("env", "REFINERY_PLUGINS=mine"));
    command.addAll(plain.command());
    Installation refinery =
        new Installation(command, folder, plain.port(), plain.kafkaPort(), plain.registryPort());
    Path workspace =
        Files.createDirectories(folder.resolve(".refinery/workspace/blocks")).getParent();
    Path block = Files.writeString(workspace.resolve("blocks/book_number.yaml"), BLOCK);
    Files.write(workspace.resolve("in.jsonl"), BOOKS);
    Path flow =
        Files.writeString(
            workspace.resolve("books.yaml"),
            "name: books\nsource: {file: in.jsonl}\ntargets: [{file: out.jsonl}]\n" + STEPS);

    List<String> run =
        Stream.concat(command.stream(), Stream.of("run", flow.toString(), "--output=-")).toList();
    assertThat(Running.start(folder, run).result()).contains(REFINED);

    try (Running unused = refinery.up()) {
      refinery.ask("block", "save", block.toString());
      refinery.ask("job", "save", flow.toString());
      refinery.ask("job", "run", "books");
      assertThat(workspace.resolve("out.jsonl")).hasContent(REFINED);

      try (KafkaProducer<String, String> producer =
              new KafkaProducer<>(
                  Map.of("bootstrap.servers", refinery.bootstrap()),
                  new StringSerializer(),
                  new StringSerializer());
          Admin admin = Admin.create(Map.of("bootstrap.servers", refinery.bootstrap()))) {
        admin.createTopics(List.of(new NewTopic("books", 1, (short) 1))).all().get();
        for (String book : BOOKS) {
          producer.send(new ProducerRecord<>("books", book)).get();
        }
      }
      refinery.publish("name: books\nsource: {topic: books}\ntargets: [{topic: full}]\n" + STEPS);
      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () ->
                  assertThat(refinery.status("books").get("counts").toString())
                      .contains("\"out\":1,\"filtered\":1"));

      Files.writeString(block, BLOCK + "licence: ours\n");
      refinery.ask("block", "save", block.toString());
      assertThat(refinery.ask("block", "list")).containsPattern("book_number +2 +java +2 +books");
    }
  }
}
