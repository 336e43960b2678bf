package io.refinery.service.stream;

import static io.refinery.testing.TestTopics.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Topics;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.reject.Selection;
import io.refinery.stream.kafka.FlowStreams;
import io.refinery.testing.PrivacyCase;
import io.refinery.testing.TestTopics;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jboss.logmanager.LogContext;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class HiddenValuesIT extends WholeServer {

  private static final String MASK = "{op: mask, column: email, width: 1}";

  @Test
  void seededFlowsLeaveNoHiddenValueInATargetAStatusOrTheLog() {
    StringWriter log = new StringWriter();
    Handler recorder = recordingTo(log);
    List<Logger> roots = List.of(Logger.getLogger(""), LogContext.getLogContext().getLogger(""));
    roots.forEach(root -> root.addHandler(recorder));
    List<PrivacyCase> cases =
        IntStream.range(0, 4).mapToObj(seed -> new PrivacyCase(seed, false)).toList();
    try {
      for (int seed = 0; seed < cases.size(); seed++) {
        String flow = name + seed;
        topics.create(flow + ".in", 2);
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (PrivacyCase.Sent sent : cases.get(seed).records) {
          var record = TestTopics.record(flow + ".in", 0, null, sent.key(), sent.value());
          sent.headers().forEach((header, text) -> record.headers().add(header, bytes(text)));
          records.add(record);
        }
        // Half are published before their records, and so learn from those alone.
        topics.send(seed % 2 == 0 ? records : List.of());
        control.flows().publish(flow, bytes(cases.get(seed).flow(flow, flow + ".in", flow)));
        topics.send(seed % 2 == 0 ? List.of() : records);
      }
      for (int seed = 0; seed < cases.size(); seed++) {
        String flow = name + seed;
        int passing = (int) cases.get(seed).records.stream().filter(PrivacyCase::mustPass).count();
        TestTopics.eventually().until(() -> control.flows().status(flow).counts().out() == passing);
        String seen =
            textOf(topics.read(flow, passing))
                + textOf(topics.read(flow + ".keyed", passing))
                + textOf(topics.read(Topics.FLOW_STATUS))
                + textOf(topics.read(Topics.CATALOG))
                + log;
        assertThat(cases.get(seed).leakingLines(seen)).as("seed %d", seed).isEmpty();
        assertThat(cases.get(seed).leakedIn(textOf(topics.read(flow + ".in")))).isNotEmpty();
      }

      LoggerFactory.getLogger(FlowStreams.class).error("The recorder hears this");
      assertThat(log.toString()).contains("The recorder hears this");
    } finally {
      roots.forEach(root -> root.removeHandler(recorder));
    }
  }

  @Test
  void aStepThatMatchesNothingIsRefusedOrWhereNothingCanShowItPointedOut() {
    topics.create(in, 1);
    assertThat(publish("{op: mask, column: ssn}").notes().toString())
        .contains("no record has shown");
    send("{'id':1,'user':{'email':'kim@example.org'}}");
    awaitCounts(1, 0, 0);

    for (String column : List.of("passport", "user.passport", "account.email")) {
      assertThatThrownBy(() -> publish("{op: mask, column: " + column + "}"))
          .hasMessageContaining("would hide nothing");
    }
    assertThat(
            publishWith(", columns: {passport: string}", "{op: mask, column: passport}", "")
                .notes())
        .isNotEmpty();
    assertThat(publish("{op: mask, column: user.email}").notes()).isEmpty();
  }

  @Test
  void aMaskedKeyKeepsRowsApartAndADeleteFindsItsRowAfterARestart() {
    topics.create(in, 1, Map.of("cleanup.policy", "compact"));
    publish(MASK.replace("email", "who"));
    topics.send(in, 0, "kim", "{'who':'kim'}");
    topics.send(in, 0, "lee", "{'who':'lee'}");
    awaitCounts(2, 0, 0);
    control.close();
    startServer();
    topics.send(in, 0, "kim", null);

    TestTopics.eventually().until(() -> control.flows().status(name).counts().in() == 3);
    assertThat(listed(false)).isEmpty();
    List<String> keys = keys(out, 3);
    assertThat(keys).allMatch(key -> key.matches("\\p{XDigit}{32}"));
    assertThat(keys.get(2)).isEqualTo(keys.get(0)).isNotEqualTo(keys.get(1));
  }

  @Test
  void aDeleteThatComesBeforeAnyRowWaitsInRejectsAndAKeyThatIsNotHiddenStays() {
    topics.create(in, 1);
    publish("{op: mask, column: age}");
    topics.send(in, 0, "7", null);
    topics.send(in, 0, "7", "{'id':7,'age':7}");
    awaitCounts(1, 0, 1);

    control.rejectService().replay(name, Selection.ALL);

    assertThat(keys(out, 2)).containsExactly("7", "7");
  }

  @Test
  void aFlowThatStartsAtTheEndKnowsFromEarlierRecordsWhatTheKeysHold() {
    topics.create(in, 1);
    topics.send(in, 0, "kim", "{'who':'kim'}");
    publishWith(", start: latest", "{op: mask, column: who}", "");
    TestTopics.eventually().until(() -> control.flows().status(name).state() == FlowState.RUNNING);
    topics.send(in, 0, "kim", null);

    awaitCounts(1, 0, 0);
    assertThat(keys(out, 1)).allMatch(key -> key.matches("\\p{XDigit}{32}"));
  }

  @Test
  void aDeleteReachesATargetThatIsKeyedByTheSameColumnAndNoOther() {
    topics.create(in, 1);
    topics.send(in, 0, "Ab", "{'code':'Ab','shop':'x'}");
    topics.send(in, 0, "Ab", null);
    publishWith(
        "",
        "{op: change_case, column: code, to: upper}",
        ", key: code}, {topic: " + out + ".shops, key: shop");

    awaitCounts(2, 0, 0);
    assertThat(keys(out, 2)).containsExactly("AB", "AB");
    assertThat(keys(out + ".shops", 1)).containsExactly("x");
  }

  @Test
  void aHiddenKeysDeleteThatCannotReachATargetIsAReject() {
    topics.create(in, 1);
    topics.send(in, 0, "kim@example.org", "{'id':1,'email':'kim@example.org'}");
    topics.send(in, 0, "kim@example.org", null);
    publishWith("", MASK, ", key: id");

    awaitCounts(1, 0, 1);
    assertThat(keys(out, 1)).containsExactly("1");
    assertThat(listed(false).toString()).contains("the delete cannot find its row");
  }

  @Test
  void aFailedFlowsStatusQuotesNoValue() {
    topics.create(in, 1);
    send("{'email':'kim@example.org'}");
    publish("{op: convert, column: email, to: integer, on_error: fail}, " + MASK);

    TestTopics.eventually().until(() -> control.flows().status(name).state() == FlowState.FAILED);
    assertThat(control.flows().status(name).error()).contains("convert").doesNotContain("kim");
  }

  @Test
  void aJsonTargetRejectsOrIgnoresNewColumnsAtAnyDepth() {
    topics.create(in, 1);
    send("{'id':1,'user':{'name':'a'}}", "{'id':2,'rare':true}");
    publishWith("", "", ", on_new_column: reject");
    String other = name + "-ignoring";
    control
        .flows()
        .publish(
            other,
            bytes(
                "{name: %s, source: {topic: %s}, targets: [{topic: %1$s, on_new_column: ignore}]}"
                    .formatted(other, in)));
    send("{'id':3,'extra':1}", "{'id':4,'user':{'name':'b','age':5}}", "{'rare':false}");

    awaitCounts(3, 0, 2);
    assertThat(listed(false).toString()).contains("\"extra\"", "\"user.age\"");
    TestTopics.eventually().until(() -> control.flows().status(other).counts().out() == 5);
    assertThat(topics.values(other, 5))
        .endsWith("{'id':3}", "{'id':4,'user':{'name':'b'}}", "{'rare':false}");
  }

  private Verdict publishWith(String source, String steps, String target) {
    String text =
        "{name: %s, source: {topic: %s%s}, steps: [%s], targets: [{topic: %s%s}]}"
            .formatted(name, in, source, steps, out, target);
    return control.flows().publish(name, text.getBytes(UTF_8));
  }

  private static List<String> keys(String topic, int count) {
    return topics.read(topic, count).stream().map(each -> TestTopics.text(each.key())).toList();
  }

  private static String textOf(List<ConsumerRecord<byte[], byte[]>> records) {
    return records.stream()
        .map(
            record ->
                TestTopics.text(record.key())
                    + "|"
                    + TestTopics.text(record.value())
                    + Arrays.stream(record.headers().toArray())
                        .map(header -> "|" + TestTopics.text(header.value()))
                        .collect(Collectors.joining()))
        .collect(Collectors.joining(";\n", "", ";\n"));
  }

  private static Handler recordingTo(StringWriter log) {
    return new Handler() {
      @Override
      public void publish(LogRecord entry) {
        // The levels that the service logs at. The broker in this process would say far more.
        boolean own = String.valueOf(entry.getLoggerName()).startsWith("io.refinery");

        if (entry.getLevel().intValue() >= (own ? Level.INFO : Level.WARNING).intValue()) {
          log.write(new SimpleFormatter().format(entry));
        }
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }
}
