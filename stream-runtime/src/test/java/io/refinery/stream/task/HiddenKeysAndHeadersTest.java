package io.refinery.stream.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenKeysAndHeadersTest {
  private static final String HIDE_PATH = "{op: pseudonymize, column: user.email, secret: test}";

  @ParameterizedTest
  @ValueSource(strings = {"", ", {op: deduplicate, column: id, within: 1h}"})
  void hidesAValueThatNamesAHeaderOfARowOrATombstone(String below) {
    Tasks tasks = new Tasks(1);
    tasks.publish("{op: mask, columns: [email, name, sex], width: 1}" + below);

    tasks.read(
        0,
        "Kim Park",
        "{\"id\":1,\"email\":\"kim@example.org\",\"name\":\"Kim Park\",\"sex\":\"x\"}",
        headers("kim@example.org", "seen-by-KIM@example.org", "kim_park", "x-trace"));
    tasks.finish();
    tasks.read(0, "Kim Park", null, headers("kim@example.org", "Kim Park", "x-trace"));
    tasks.finish();

    assertThat(tasks.toTargets).hasSize(2);
    assertThat(tasks.toTargets.get(0).headers().stream().map(Header::key))
        .containsSubsequence("*", "seen-by-*", "*", "x-trace");
    for (OutputRecord record : tasks.toTargets) {
      assertThat(record.headers().stream().map(Header::key))
          .contains("x-trace")
          .noneMatch(name -> name.matches("(?i).*kim.*"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{topic: in} | " + HIDE_PATH + " | user.email",
        "{topic: in, columns: {user: object}} | " + HIDE_PATH + " | user.email",
        "{topic: in, columns: {user: object}} | {op: mask, column: user.name}, "
            + HIDE_PATH
            + " | user.email",
        "{topic: in} | " + HIDE_PATH + ", {op: rename, column: user, to: person} | person.email"
      })
  void aTombstoneDeletesFromATargetThatIsKeyedByAHiddenPath(
      String source, String steps, String key) {
    Tasks tasks = afterKimIsDeleted(source, steps, key);

    assertThat(tasks.rejected).isEmpty();
    assertThat(tasks.byKey("out").values()).singleElement().asString().contains("'id':2");
    assertThat(tasks.toTargets)
        .hasSize(3)
        .allMatch(record -> new String(record.key(), UTF_8).matches("\\p{XDigit}{64}"));
  }

  @Test
  void aTombstoneIsARejectWhereTheTargetIsKeyedByAnotherMember() {
    Tasks tasks = afterKimIsDeleted("{topic: in}", HIDE_PATH, "user.id");

    assertThat(tasks.rejected).hasSize(1);
    assertThat(tasks.toTargets).hasSize(2);
  }

  @Test
  void aTargetThatIsKeyedByAPathMayBeCompactedUnderPseudonymsButNotUnderAMask() {
    Tasks pseudonyms = afterKimIsDeleted("{topic: in}", HIDE_PATH, "user.email");
    Tasks masked = afterKimIsDeleted("{topic: in}", "{op: mask, column: user.email}", "user.email");

    assertThat(pseudonyms.newest().plan().compactionOf(0).isHarmless()).isTrue();
    assertThat(masked.newest().plan().compactionOf(0).isHarmless()).isFalse();
  }

  private static Tasks afterKimIsDeleted(String source, String steps, String key) {
    Tasks tasks = new Tasks(1);
    tasks.publishFlow(
        "{name: flow, source: %s, steps: [%s], targets: [{topic: out, key: %s}]}"
            .formatted(source, steps, key));
    String row = "{'user':{'id':%d,'name':'Someone','email':'%s'}}";
    tasks.read(0, tasks.now, "kim@example.org", row.formatted(1, "kim@example.org"));
    tasks.read(0, tasks.now, "lee@example.org", row.formatted(2, "lee@example.org"));
    tasks.restartProcess();
    tasks.read(0, tasks.now, "kim@example.org", null);
    return tasks;
  }

  private static List<Header> headers(String... names) {
    return Stream.of(names).map(name -> Header.of(name, "yes")).toList();
  }
}
