package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Topics;
import io.refinery.contracts.report.Counts;
import io.refinery.contracts.report.VersionReport;
import io.refinery.service.reject.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RenameAndDeleteIT extends WholeServer {
  private static final String STEPS =
      "{op: convert, column: n, to: integer}, {op: deduplicate, columns: [n], within: 1h}";

  private final String renamed = name + "-new";

  @Test
  void renamedFlowKeepsItsPlaceStateVersionsRejectsAndReaders() {
    topics.create(in, 1);
    publish("");
    publish(STEPS);
    String reader = name + "-reader";
    publishText(
        reader,
        "name: %s\n# Stays.\nsource: {flow: %s}\ntargets: [{topic: %s}]"
            .formatted(reader, name, reader));
    control
        .definitions()
        .save(
            "draft",
            "default",
            name,
            "{\"format\":1,\"flow\":\"name: " + name + "\",\"extras\":{}}");
    send("{'n':1}", "{'n':'x'}", "{'n':2}");
    awaitCounts(2, 0, 1);
    control.feeds().load(name, null, "{flow: " + name + "}", true);

    control.flows().rename(name, renamed);
    send("{'n':1}", "{'n':3}", "{'n':'y'}");

    awaitCounts(renamed, new Counts(6, 3, 1, 2, 0));
    assertThat(topics.values(out, 3)).containsExactly("{'n':1}", "{'n':2}", "{'n':3}");
    assertThat(topics.values(reader, 3)).containsExactly("{'n':1}", "{'n':2}", "{'n':3}");
    assertThat(topics.values(Topics.rejects(renamed), 1)).containsExactly("{'n':'y'}");
    List<String> open = new ArrayList<>();
    control.triage().list(renamed, Selection.ALL, false, 10).accept(open::add);
    assertThat(open).hasSize(2);
    assertThatThrownBy(() -> control.flows().status(name)).hasMessageContaining("there is no flow");
    assertThat(control.flows().history(reader))
        .singleElement()
        .extracting(VersionReport::text)
        .asString()
        .contains("# Stays.\nsource: {flow: " + renamed + "}");
    assertThat(control.datasets().show(name).feed().source()).isEqualTo("{flow: " + renamed + "}");
    assertThat(control.definitions().get("draft", "default", renamed).getText())
        .contains("name: " + renamed);
    assertThat(control.flows().rollBack(renamed, 1).version()).isEqualTo(3);
    assertThat(control.flows().history(renamed))
        .allMatch(version -> version.text().contains("name: " + renamed + ","));
  }

  @Test
  void renamesInMidStreamLoseAndDoubleNothingThoughAnotherFlowTakesTheOldName() {
    topics.create(in, 1);
    publishText(
        name, "{name: &own %s, source: {topic: %s}, targets: [{topic: *own}]}".formatted(name, in));
    List<String> sent = IntStream.range(0, 3_000).mapToObj(n -> "{'n':" + n + "}").toList();
    send(sent.subList(0, 1_000).toArray(String[]::new));
    awaitCounts(1_000, 0, 0);

    control.flows().rename(name, name + "-a");
    publishText(
        name,
        "{name: %s, source: {topic: %s.other}, targets: [{topic: %s}]}".formatted(name, in, out));
    send(sent.subList(1_000, 2_000).toArray(String[]::new));
    assertThatThrownBy(() -> control.flows().rename(name + "-a", name))
        .hasMessageContaining("already");
    control.flows().rename(name + "-a", renamed);
    send(sent.subList(2_000, 3_000).toArray(String[]::new));

    awaitCounts(renamed, new Counts(3_000, 3_000, 0, 0, 0));
    assertThat(topics.values(name, 3_000)).isEqualTo(sent);
  }

  @Test
  void readerOfTheRejectsTopicKeepsGettingThem() {
    topics.create(in, 1);
    publish(STEPS);
    String mender = name + "-mender";
    publishText(
        mender,
        "{name: %s, source: {topic: %s}, targets: [{topic: %s}]}"
            .formatted(mender, Topics.rejects(name), mender));

    control.flows().rename(name, renamed);
    send("{'n':'x'}");

    awaitCounts(mender, new Counts(1, 1, 0, 0, 0));
    assertThatThrownBy(() -> publish("")).hasMessageContaining("still writes the topic");
  }

  private static void publishText(String flow, String text) {
    control.flows().publish(flow, text.getBytes(UTF_8));
  }

  private static void awaitCounts(String flow, Counts counts) {
    TestTopics.eventually()
        .untilAsserted(() -> assertThat(control.flows().status(flow).counts()).isEqualTo(counts));
  }
}
