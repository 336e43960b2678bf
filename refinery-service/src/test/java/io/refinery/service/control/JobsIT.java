package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.KeptProfile;
import io.refinery.contracts.report.ProfileResult;
import io.refinery.contracts.report.RunReport;
import io.refinery.contracts.report.RunState;
import io.refinery.local.broker.LocalBroker;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.job.Jobs;
import io.refinery.service.job.KeptProfiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two instances that share a broker and a workspace. Every run is a real process. */
class JobsIT {
  private static final String PROJECT = "default";
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String ENDLESS =
      "{op: formula, column: d, expression: \"edit_distance(pad_left('' + n, 4800, 'ab'), pad_left('', 4800, 'cd'))\"}";

  @TempDir private static Path folder;
  private static Path workspace;
  private static LocalBroker broker;
  private static Instance first;
  private static Instance second;

  @BeforeAll
  static void start() throws IOException {
    workspace = Files.createDirectories(folder.resolve("workspace"));
    Files.writeString(workspace.resolve("in.csv"), "code,qty\n007,1.50\n008,0\nbroken\n009,-1\n");
    Files.writeString(workspace.resolve("long.csv"), "n\n" + "1\n".repeat(500_000));
    broker = LocalBroker.start(folder.resolve("kafka"), 0);
    first = instance("first");
    second = instance("second");
  }

  private static Instance instance(String name) {
    Map<String, String> variables =
        Map.of(
            "REFINERY_SECRET_PEPPER", "a-secret-of-sufficient-length",
            "REFINERY_SECRET_OTHER", "not-for-this-job",
            "REFINERY_CONNECTION_FILES", workspace.toUri().toString());
    return new Instance(
        broker.bootstrap(),
        folder.resolve(name),
        new ServerConnections(workspace, List.of(), List.of(), variables));
  }

  @AfterAll
  static void stop() {
    first.close();
    second.close();
    broker.close();
  }

  private static Jobs jobs() {
    return first.control.jobs();
  }

  private static void save(String name, String source, String steps, String targets, String more) {
    String text =
        "name: %s\nflow: {name: f, source: {%s}, steps: [%s], targets: [%s]}\n%s"
            .formatted(name, source, steps, targets, more);
    jobs().save(PROJECT, name, text.getBytes(UTF_8));
  }

  private static RunReport run(String name) {
    return ended(name, jobs().run(PROJECT, name).number());
  }

  private static RunReport ended(String name, int number) {
    return await()
        .atMost(PATIENCE)
        .ignoreException(DeclinedException.class)
        .until(() -> jobs().showRun(PROJECT, name, number), run -> run.state().hasEnded());
  }

  private static RunReport succeeded(RunReport run) {
    assertThat(run.state())
        .as("%s %s", run, jobs().log(PROJECT, run.job(), run.number()))
        .isEqualTo(RunState.SUCCEEDED);
    return run;
  }

  private static List<String> drafts() throws IOException {
    try (Stream<Path> files = Files.list(workspace)) {
      return files.map(Path::toString).filter(name -> name.endsWith(".part")).toList();
    }
  }

  @Test
  void refinesAFileAndEitherInstanceGivesCountsLogAndRejects() throws IOException {
    save(
        "clean",
        "file: in.csv",
        "{op: filter, keep: qty >= 0}",
        "{file: out/clean.csv}, {dataset: codes}",
        "");

    assertThat(succeeded(run("clean")).counts()).isEqualTo(new Counts(4, 2, 1, 1, 0));

    assertThat(workspace.resolve("out/clean.csv")).hasContent("code,qty\n007,1.50\n008,0\n");
    for (Instance instance : List.of(first, second)) {
      assertThat(instance.control.jobs().log(PROJECT, "clean", 1))
          .anyMatch(line -> line.endsWith("wrote out/clean.csv"));
      try (BufferedReader rejects = instance.control.jobs().rejects(PROJECT, "clean", 1)) {
        assertThat(rejects.lines()).singleElement().asString().contains("\"row\":3", "broken");
      }
    }
    assertThatThrownBy(() -> first.control.datasets().delete("codes", false))
        .hasMessageContaining("the job clean");
    jobs().delete(PROJECT, "clean");
    assertThat(first.control.datasets().show("codes").rows()).isEqualTo(2);
    first.control.datasets().delete("codes", false);
  }

  @Test
  void aRunOfAFileAndADatasetCountsEachAndSaysWhoseARejectIs() throws IOException {
    first.load("extra", "Code,qty\n010,4\n011,-2\n");
    String text =
        """
        name: both
        flow:
          name: f
          sources: {sheet: {file: in.csv}, kept: {dataset: extra}}
          steps: [{op: route, id: sign, input: [sheet, kept], routes: {up: qty > 0, down: qty < 0}}]
          targets: [{input: sign.up, file: out/up.csv}, {input: sign.down, dataset: down}]
        """;
    jobs().save(PROJECT, "both", text.getBytes(UTF_8));

    RunReport run = succeeded(run("both"));
    assertThat(run.counts()).isEqualTo(new Counts(6, 4, 1, 1, 0));
    assertThat(run.sources())
        .containsExactly(
            new RunReport.RunSource("sheet", new Counts(4, 2, 1, 1, 0)),
            new RunReport.RunSource("kept", new Counts(2, 2, 0, 0, 0)));
    assertThat(jobs().log(PROJECT, "both", 1))
        .anyMatch(line -> line.endsWith("sheet: 4 in, 2 out, 1 filtered, 1 rejected"))
        .anyMatch(line -> line.endsWith("kept: 2 in, 2 out, 0 filtered, 0 rejected"));
    assertThat(workspace.resolve("out/up.csv")).hasContent("code,qty\n007,1.50\n010,4\n");
    assertThat(first.control.datasets().show("down").rows()).isEqualTo(2);
    try (BufferedReader rejects = jobs().rejects(PROJECT, "both", 1)) {
      assertThat(rejects.lines()).singleElement().asString().contains("\"source\":\"sheet\"");
    }
    assertThatThrownBy(() -> first.control.datasets().delete("extra", false))
        .hasMessageContaining("the job both");
  }

  @Test
  void aRunKeepsTheRowsThatEachOfItsTargetsTook() {
    save(
        "totals",
        "file: in.csv",
        "{op: aggregate, by: code, values: {n: count()}}",
        "{file: out/all.csv}, {file: out/one.csv, when: \"code == '007'\"}",
        "");
    RunReport summarized = succeeded(run("totals"));
    save("totals", "file: long.csv", "", "{file: out/copy.csv}", "");

    assertThat(succeeded(run("totals")).targets())
        .containsExactly(new RunReport.RunTarget("file", "out/copy.csv", null, null, 500_000));
    assertThat(second.control.jobs().showRun(PROJECT, "totals", summarized.number()).targets())
        .extracting(RunReport.RunTarget::summary)
        .containsExactly("the file out/all.csv got 3 rows", "the file out/one.csv got 1 row");
  }

  @Test
  void profilesADatasetAndATopicAndKeepsTheResultsByInput() throws IOException {
    first.load("sizes", "n\n1\n2\n6\n");
    try (var producer =
            new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", broker.bootstrap()),
                new StringSerializer(),
                new StringSerializer());
        var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", broker.bootstrap()))) {
      admin
          .createTopics(List.of(new NewTopic("readings", 2, (short) 1)))
          .all()
          .toCompletionStage()
          .toCompletableFuture()
          .join();
      Stream.of("{\"at\":{\"n\":1}}", "oops", null, "{\"at\":{\"n\":4}}", "{\"at\":{\"n\":-1}}")
          .forEach(
              value -> {
                var unused =
                    producer.send(new ProducerRecord<>("readings", "key of " + value, value));
              });
    }
    jobs()
        .save(
            PROJECT, "sized", "name: sized\nsource: {dataset: sizes}\nprofile: {}".getBytes(UTF_8));
    jobs()
        .save(
            PROJECT,
            "read",
            "name: read\nsource: {topic: readings}\nprofile: {filters: at.n > 0}".getBytes(UTF_8));

    succeeded(run("sized"));
    assertThat(succeeded(run("read")).counts()).isEqualTo(new Counts(4, 2, 1, 1, 0));

    KeptProfiles kept = second.control.jobs().profiles();
    ObjectMapper json = new ObjectMapper();
    ProfileResult sized = json.readValue(kept.open(PROJECT, "sized", 1), ProfileResult.class);
    assertThat(sized.profile().column("n").mean()).isEqualTo(3);
    assertThat(sized.sample()).containsExactly(Map.of("n", 1), Map.of("n", 2), Map.of("n", 6));
    assertThat(
            json.readValue(kept.open(PROJECT, "read", 1), ProfileResult.class)
                .profile()
                .column("at.n")
                .mean())
        .isEqualTo(2.5);
    assertThat(kept.list(PROJECT, null))
        .extracting(KeptProfile::input)
        .containsExactly("readings", "sizes");
    assertThat(kept.list(PROJECT, "sizes"))
        .singleElement()
        .extracting("kind", "job", "run", "rows")
        .containsExactly("dataset", "sized", 1, 3L);
    jobs().delete(PROJECT, "sized");
    assertThat(kept.list(PROJECT, "sizes")).isEmpty();
  }

  @Test
  void readsDatasetsAndAddsToOrReplacesOthers() throws IOException {
    first.load("stock", "code,qty\n007,1.50\n008,x\n");
    first.add("stock", "code\n009\n");
    first.load("known", "code\n007\n008\n");
    first.load("grows", "code,qty\n001,2.5\n");
    first.load("swapped", "old\n1\n");
    save(
        "move",
        "dataset: stock",
        "{op: validate, column: code, dataset: known}, {op: sort, by: [-code]}",
        "{dataset: grows}, {dataset: swapped, mode: overwrite}",
        "max_rejected: 2");
    save(
        "dump",
        "dataset: grows",
        "{op: pseudonymize, column: code, into: id, secret: pepper}, {op: drop, column: id}",
        "{file: grows.csv, connection: files}",
        "");

    assertThat(succeeded(run("move")).counts()).isEqualTo(new Counts(3, 1, 0, 2, 0));
    succeeded(run("dump"));

    assertThat(workspace.resolve("grows.csv")).hasContent("code,qty\n001,2.5\n007,1.50\n");
    DatasetReport swapped = second.control.datasets().show("swapped");
    assertThat(swapped.rows()).isEqualTo(2);
    assertThat(swapped.columns())
        .extracting(DatasetReport.DatasetColumn::name)
        .containsExactly("code", "qty");
  }

  @Test
  void aRunLeavesADatasetItsRowsUnlessTheJobAllowsOtherwise() {
    first.load("dear", "code\n001\n");
    save("reader", "dataset: dear", "", "{file: dear.csv}", "");
    String none = "{op: convert, column: qty, to: date}";
    String target = "{dataset: dear, mode: overwrite}";
    first.load("cheap", "code,qty\n002,x\n");

    save("refill", "dataset: cheap", none, target, "");
    assertThat(run("refill").error()).contains("dear keeps its rows", "max_rejected");
    save("refill", "dataset: cheap", none, target, "max_rejected: 100%");
    assertThat(run("refill").error()).contains("no rows for the job reader", "allow_empty");
    assertThat(first.control.datasets().show("dear").rows()).isEqualTo(1);

    save("refill", "dataset: cheap", none, target, "max_rejected: 100%\nallow_empty: true");
    succeeded(run("refill"));
    assertThat(first.control.datasets().show("dear").rows()).isZero();
  }

  @Test
  void twoInstancesRunADueJobOnceForAllTheTimesThatWereMissed() {
    save("due", "file: in.csv", "", "{dataset: tally}", "schedule: '0 3 1 1 *'");
    try {
      List.of(first, second).forEach(instance -> instance.setClockAhead(Duration.ofDays(1_000)));

      assertThat(succeeded(ended("due", 1)).due()).endsWith("-01-01T03:00:00Z");

      assertThat(jobs().runs(PROJECT, "due")).hasSize(1);
      assertThat(second.control.datasets().show("tally").rows()).isEqualTo(3);
      assertThat(Instant.parse(jobs().show(PROJECT, "due").next()))
          .isAfter(Instant.now().plus(Duration.ofDays(1_000)));
    } finally {
      List.of(first, second).forEach(instance -> instance.setClockAhead(Duration.ZERO));
    }
  }

  @Test
  void aJobNeverRunsBesideItselfAndCancellingLeavesItsTargetAsItWas() throws IOException {
    Files.writeString(workspace.resolve("kept.csv"), "before");
    save("slow", "file: long.csv", ENDLESS, "{file: kept.csv}", "");
    jobs().run(PROJECT, "slow");
    await()
        .atMost(PATIENCE)
        .until(
            () -> jobs().showRun(PROJECT, "slow", 1).progress(),
            progress -> progress != null && progress.rows() > 0);

    assertThat(jobs().run(PROJECT, "slow").number()).isEqualTo(2);
    assertThat(jobs().run(PROJECT, "slow"))
        .extracting(RunReport::number, RunReport::state)
        .containsExactly(2, RunState.QUEUED);
    assertThatThrownBy(() -> jobs().delete(PROJECT, "slow")).hasMessageContaining("its run 1");
    assertThat(drafts()).hasSize(1);
    jobs().cancel(PROJECT, "slow", 2);
    second.control.jobs().cancel(PROJECT, "slow", 1);

    assertThat(List.of(ended("slow", 1), ended("slow", 2)))
        .allMatch(run -> run.state() == RunState.CANCELLED);
    assertThat(workspace.resolve("kept.csv")).hasContent("before");
    assertThat(drafts()).isEmpty();
  }

  @Test
  void aRunThatOutgrowsItsMemoryFailsAndSaysSo() throws IOException {
    String steps =
        IntStream.range(0, 8)
            .mapToObj(
                "{op: formula, column: c%d, expression: \"replace(pad_left(code, 9000, 'x'), 'x', pad_left(code, 1500))\"}"
                    ::formatted)
            .collect(Collectors.joining(", "));
    save("greedy", "file: in.csv", steps, "{file: greedy.csv}", "runtime: {memory: 64m}");

    RunReport run = run("greedy");

    assertThat(run.state()).isEqualTo(RunState.FAILED);
    assertThat(run.error()).contains("ran out of its 64m of memory");
    assertThat(workspace.resolve("greedy.csv")).doesNotExist();
    assertThat(drafts()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          topic: a      | {file: b.csv}              |                         | refinery publish
          file: in.csv  | {topic: b}                 |                         | writes files, tables and datasets
          file: in.csv  |                            |                         | needs a target
          file: ../x    | {file: b.csv}              |                         | may lead out
          file: in.csv  | {file: /b.csv}             |                         | may lead out
          file: in.csv  | {file: ./in.csv}           |                         | also the source
          file: in.csv  | {file: b.doc}              |                         | end its name in
          dataset: a    | {dataset: a}               |                         | also the source
          file: in.csv  | {table: t, connection: db} |                         | no connection "db"
          file: in.csv  | {file: b.csv, when: 1 +}   |                         | bad:2:
          file: in.csv  | {file: b.csv}              | runtime: {memory: 9g}   | at most 4g
          file: in.csv  | {file: b.csv}              | runtime: {memory: 512}  | like 512m
          file: in.csv  | {file: b.csv}              | schedule: 2020-01-31T09:30 | this time has passed
          file: in.csv  | {file: b.csv}              | schedule: nightly       | not a schedule
          file: in.csv  | {file: b.csv}              | project: other          | make the two agree
          """)
  void refusesAtSaveWhatCouldNeverRun(String source, String targets, String more, String message) {
    assertThatThrownBy(
            () ->
                save("bad", source, "", Objects.toString(targets, ""), Objects.toString(more, "")))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining(message);
  }
}
