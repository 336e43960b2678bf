package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import io.refinery.testing.PrivacyCase;
import io.refinery.testing.PrivacyCase.Change;
import io.refinery.testing.PrivacyCase.Sent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Many seeded flows through real tasks. {@code HiddenValuesIT} takes some through a broker. */
class HiddenValuesPropertyTest {
  private static final int SEEDS = 200;

  @Test
  void noTargetGetsAHiddenValueAndEveryDeleteFindsItsRow() {
    for (int seed = 0; seed < SEEDS; seed++) {
      PrivacyCase tried = new PrivacyCase(seed, true);
      String flow = tried.flow("flow", "in", "out");
      List<OutputRecord> written = run(tried, flow, seed);

      assertThat(tried.leakedIn(textOf(written)))
          .as("seed %d\n%s%s", seed, flow, textOf(written))
          .isEmpty();
      for (String topic : List.of("out", "out.keyed")) {
        List<OutputRecord> own =
            written.stream().filter(each -> each.topic().equals(topic)).toList();
        List<Sent> passing = tried.records.stream().filter(PrivacyCase::mustPass).toList();
        assertThat(own).as("seed %d\n%s%s", seed, flow, textOf(own)).hasSameSizeAs(passing);
        Map<Integer, String> keys = new HashMap<>();
        for (int i = 0; i < own.size(); i++) {
          String key = new String(own.get(i).key(), UTF_8);
          assertThat(keys.computeIfAbsent(passing.get(i).id(), id -> key))
              .as("seed %d", seed)
              .isEqualTo(key);
        }
        assertThat(keys.values()).as("seed %d", seed).doesNotHaveDuplicates();
      }
    }
  }

  @Test
  void theSearchFindsEveryKindOfLeakBehindAStepThatOnlyBlanksTheColumn() {
    Set<Change> leaked = EnumSet.noneOf(Change.class);
    for (int seed = 0; seed < SEEDS / 10; seed++) {
      PrivacyCase tried = new PrivacyCase(seed, true);
      leaked.addAll(tried.leakedIn(textOf(run(tried, tried.flowThatOnlyBlanks(), seed))));
    }

    assertThat(leaked).containsExactlyInAnyOrder(Change.values());
  }

  @Test
  void aWindowsKeyHidesItsGroupButTakesNoKeyFromItsRecords() {
    String window = "{op: aggregate, by: [%s], values: {n: count()}, window: {size: 1m, time: at}}";
    String mask = "{op: mask, column: email}";
    List<String> keys = new ArrayList<>();
    for (String steps :
        List.of(
            window.formatted("email, shop") + ", " + mask,
            mask + ", " + window.formatted("shop"))) {
      Tasks tasks = new Tasks(1);
      tasks.publish(steps);
      tasks.read(
          0,
          tasks.now,
          "kim@example.org",
          "{'email':'kim@example.org','shop':'north','at':'2026-01-31T09:00:00Z'}");
      tasks.pass(Duration.ofMinutes(10));
      tasks.toTargets.forEach(record -> keys.add(text(record.key())));
    }

    assertThat(keys).hasSize(2).allMatch(key -> key.contains("north") && !key.contains("kim"));
  }

  @Test
  void everyRowOfARecordLosesAKeyThatOneOfThemHides() {
    Tasks tasks = new Tasks(1);
    tasks.publish("{op: explode, column: to}, {op: mask, column: to.name}");

    tasks.read(
        0,
        tasks.now,
        "Lindqvist",
        "{'to':[{'name':'Okonkwo'},{'name':'Lindqvist'},{'name':'Moreau'}]}");

    assertThat(tasks.toTargets.stream().map(record -> text(record.key())))
        .hasSize(3)
        .doesNotContain("Lindqvist");
  }

  /** Now and then the process starts again, with nothing but its stores. */
  private static List<OutputRecord> run(PrivacyCase tried, String flow, int seed) {
    Random random = new Random(seed);
    Tasks tasks = new Tasks(2);
    tasks.publishFlow(flow);
    for (Sent sent : tried.records) {
      List<Header> headers = new ArrayList<>();
      sent.headers().forEach((name, text) -> headers.add(Header.of(name, text)));
      tasks.read(0, sent.key(), sent.value(), headers);
      tasks.finish();
      if (random.nextInt(10) == 0) {
        tasks.restartProcess();
      }
    }
    return tasks.toTargets;
  }

  private static String textOf(List<OutputRecord> records) {
    return records.stream()
        .map(
            record ->
                text(record.key())
                    + " | "
                    + text(record.value())
                    + record.headers().stream()
                        .map(header -> " | " + header.key() + "=" + text(header.value()))
                        .collect(Collectors.joining()))
        .collect(Collectors.joining(";\n"));
  }

  private static String text(byte[] bytes) {
    return bytes == null ? "null" : new String(bytes, UTF_8);
  }
}
