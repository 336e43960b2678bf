package io.refinery.service.control;

import static io.refinery.service.control.Instance.flow;
import static io.refinery.service.control.Instance.plain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refinery.contracts.Topics;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.FlowStatus;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.report.VersionReport;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.stream.kafka.Deployment;
import io.refinery.testing.SharedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowLifeIT {
  private static final String TRIM = "{op: trim, column: customer}";
  private static final Wire WIRE = new Wire(SharedBroker.bootstrap());
  private static Instance server;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = new Instance(WIRE.bootstrap(), data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void keepsRunningWhenNewVersionIsRefusedAndForgetsThatOnTheSameTextAgain() {
    server.publish(plain("kept", TRIM));

    assertThatThrownBy(() -> server.publish(plain("kept", "{op: trimm, column: a}")))
        .hasMessageContainingAll("kept:3:14", "did you mean \"trim\"?");
    FlowStatus status = server.flows().status("kept");
    assertThat(status.state()).isEqualTo(FlowState.RUNNING);
    assertThat(status.version()).isEqualTo(1);
    assertThat(status.error()).contains("trimm");

    assertThat(server.publish(plain("kept", TRIM)).outcome()).isEqualTo(Outcome.UNCHANGED);
    assertThat(server.flows().status("kept").error()).isNull();
    assertThat(server.deployed.get("kept").versions()).hasSize(1);
  }

  @Test
  void rollsBackAsNewVersionWithTheOldText() {
    server.publish(plain("rolled"));
    assertThatThrownBy(() -> server.flows().rollBack("rolled", null))
        .hasMessageContaining("only version 1");
    server.publish(plain("rolled", TRIM));

    assertThat(server.flows().rollBack("rolled", null).version()).isEqualTo(3);
    assertThat(server.flows().history("rolled"))
        .extracting(VersionReport::text)
        .containsExactly(plain("rolled"), plain("rolled", TRIM), plain("rolled"));
    assertThatThrownBy(() -> server.flows().rollBack("rolled", 9)).hasMessageContaining("1 to 3");
    assertThatThrownBy(() -> server.flows().rollBack("roled", 1))
        .hasMessageContaining("did you mean \"rolled\"?");
  }

  @Test
  void staysPausedThroughAnEditAndStartsAfreshAfterDelete() {
    server.publish(plain("again"));
    server.flows().setPaused("again", true);
    assertThat(server.publish(plain("again", TRIM)).notes())
        .singleElement()
        .asString()
        .contains("paused");
    Deployment first = server.deployed.get("again");
    assertThat(first.paused()).isTrue();

    server.flows().delete("again");
    assertThat(server.retired).contains(first.incarnation());
    assertThat(server.publish(plain("again", TRIM)).version()).isEqualTo(1);
    assertThat(server.deployed.get("again").paused()).isFalse();
    assertThat(server.deployed.get("again").incarnation()).isNotEqualTo(first.incarnation());
  }

  @Test
  void tellsOtherProducersTheVerdictAndEachChangeOfState() {
    WIRE.send(Topics.FLOWS, "outside", plain("outside"));
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () ->
                assertThat(outline("outside")).containsExactly("accepted waiting", "null running"));

    WIRE.send(Topics.FLOWS, "outside", null);
    await().untilAsserted(() -> assertThat(outline("outside")).endsWith("deleted null"));
  }

  private static List<String> outline(String name) throws IOException {
    return WIRE.statuses(name).stream()
        .map(each -> each.get("verdict").asText() + " " + each.get("state").asText())
        .toList();
  }

  @Test
  void catchesMisspeltFieldByRecentRecords() {
    WIRE.send("sampled.in", "a", "not JSON");
    WIRE.send("sampled.in", "b", "{\"customer\": \"Acme\"}");

    assertThatThrownBy(() -> server.publish(plain("sampled", "{op: trim, column: custmer}")))
        .hasMessageContaining("did you mean \"customer\"?");
    assertThat(server.flows().status("sampled").state()).isEqualTo(FlowState.FAILED);
    assertThat(server.publish(plain("sampled", "{op: trim, column: remark}")).version())
        .isEqualTo(1);
  }

  @Test
  void readsAnotherFlowsOutputAndKeepsItThere() {
    assertThatThrownBy(() -> server.publish(flow("lower", "flow: upper", "lower.out")))
        .hasMessageContaining("publish it first");
    server.publish(plain("upper"));
    server.publish(flow("lower", "flow: upper", "lower.out"));
    assertThat(
            server
                .deployed
                .get("lower")
                .versions()
                .get(0)
                .sources()
                .get(0)
                .subscription()
                .describe())
        .isEqualTo("upper.out");

    assertThatThrownBy(() -> server.publish(flow("upper", "topic: upper.in", "elsewhere")))
        .hasMessageContaining("lower reads this flow's output");
    assertThatThrownBy(() -> server.publish(flow("back", "flow: lower", "upper.in")))
        .hasMessageContaining("back → upper.in → upper → upper.out → lower → lower.out → back");
    assertThat(server.flows().delete("upper").notes())
        .singleElement()
        .asString()
        .contains("lower goes on reading");
  }

  @Test
  void givesVerdictHoweverMuchOfTheTextItQuotes() {
    String step = "{op: \"" + "\\0".repeat(3_000) + "\"}";
    String text = plain("wordy", Collections.nCopies(30, step).toArray(String[]::new));

    assertThatThrownBy(() -> server.publish(text))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining("no step called");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {file: a.csv}                  | [{topic: b}]                      | reads a topic or another flow
          {dataset: a}                   | [{topic: b}]                      | reads a topic or another flow
          {topic: a}                     | [{dataset: b}]                    | writes topics
          {topic: a}                     | [{file: b.xlsx}]                  | a folder of files
          {topic: a}                     | [{file: ../b.csv}]                | out of its folder
          {topic: a}                     | [{file: b.csv}, {file: b.csv/}]   | target twice
          {topic: a}                     | [{file: "${env:X}.csv"}]          | would fill in
          {topic: a}                     | [{table: b, connection: c}]       | no connection
          {topic: a} | [{table: b, connection: c, mode: overwrite}]          | cannot replace a table
          {topic: a}                     | [{connector: FileSink}]           | class of another
          {topic: a} | [{connector: S, settings: {topics: b}}]               | to set
          {topic: a} | [{connector: S, settings: {db.password: b}}]          | never holds one
          {topic: a} | [{connector: S, settings: {a: "${env:HOME}"}}]        | never holds one
          {topic: a}                     | []                                | needs a target
          {topic: a, format: xlsx}       | [{topic: b}]                      | format is for files
          {topic: a}                     | [{topic: b, header: false}]       | is for files
          {topic: a, skip: 1}            | [{topic: b}]                      | is for files
          {topic: a, types: infer}       | [{topic: b}]                      | cannot be inferred
          {topic: a}                     | [{topic: b}, {topic: b}]          | a target twice
          {topic: a}                     | [{topic: a}]                      | cycle
          {flow: unfit}                  | [{topic: b}]                      | cycle
          {topic: refinery.rejects.unfit}| [{topic: b}]                      | cycle
          {topic: refinery.catalog}      | [{topic: b}]                      | internal topic
          {topic: a}                     | [{topic: refinery.flows}]         | no flow may write
          {topic: a}                     | [{topic: __consumer_offsets}]     | no flow may write
          """)
  void refusesWhatCannotRunOnTopics(String source, String targets, String reason) {
    assertThatThrownBy(
            () -> server.publish("name: unfit\nsource: " + source + "\ntargets: " + targets))
        .isInstanceOf(DeclinedException.class)
        .hasMessageContaining(reason);
  }
}
