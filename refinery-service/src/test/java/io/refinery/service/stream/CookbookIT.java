package io.refinery.service.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import io.refinery.runner.flowtest.TestFile;
import io.refinery.testing.TestTopics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Publishes each recipe as it is written, and gives its topics the records of its flow test. */
class CookbookIT extends WholeServer {
  private static final Path RECIPES = Path.of("../examples/cookbook");
  private static final int PARTITIONS = 2;

  /** The month of the tests' records, and that of the later ones which close their windows. */
  private static final String MONTH = "2025-03-";

  private static final String LATER = "2025-09-";
  private static final int RECORDS_THAT_MOVE_TIME = 4;

  static List<String> recipes() throws IOException {
    try (Stream<Path> files = Files.list(RECIPES)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.endsWith(".test.yaml"))
          .map(file -> file.replace(".test.yaml", ""))
          .sorted()
          .toList();
    }
  }

  /** They start side by side, on a backlog. */
  @BeforeAll
  static void publishAll() throws IOException {
    for (String recipe : recipes()) {
      Flow flow = Flow.parse(flowText(recipe));
      TestFile.Case test = testOf(recipe);
      Map<String, TestFile.Rows> inputs =
          test.input() == null ? test.inputs() : Map.of(flow.sourceNames().get(0), test.input());
      inputs.forEach((source, rows) -> fill(flow.sources().get(source), rowsOf(rows)));
      control.flows().publish(recipe, flowText(recipe).getBytes(UTF_8));
    }
  }

  @ParameterizedTest
  @MethodSource("recipes")
  void aRecipeGivesOnTopicsTheRowsOfItsTest(String recipe) throws IOException {
    boolean isView = Flow.parse(flowText(recipe)).source(0).envelope() != null;
    Map<String, TestFile.Rows> outputs = testOf(recipe).outputs();

    assertThat(outputs).isNotEmpty();
    TestTopics.eventually()
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              assertThat(control.flows().status(recipe).lag()).isZero();
              outputs.forEach((topic, rows) -> requireRows(topic, rowsOf(rows), isView));
            });
    assertThat(control.flows().status(recipe).counts().rejected()).isZero();
    control.flows().delete(recipe, true);
  }

  @Test
  void theManualShowsTheTwelveRecipesAsTheyAre() throws IOException {
    String page = Files.readString(Path.of("../docs/guides/cookbook.md"));

    assertThat(recipes()).hasSize(12);
    for (String recipe : recipes()) {
      assertThat(page).contains(flowText(recipe));
    }
  }

  private static void fill(Source source, List<Map<String, Object>> rows) {
    source.topics().forEach(topic -> topics.create(topic, PARTITIONS));
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    String first = source.topics().get(0);
    for (Map<String, Object> row : rows) {
      String key = (String) row.get("$key");
      int partition = Math.floorMod(Objects.hashCode(key), PARTITIONS);
      records.add(
          TestTopics.record(
              (String) row.getOrDefault("$topic", first),
              partition,
              null,
              key,
              Json.write(columnsOf(row))));
    }
    String last = Json.write(columnsOf(rows.get(rows.size() - 1)));
    for (int n = 0; last.contains(MONTH) && n < RECORDS_THAT_MOVE_TIME * PARTITIONS; n++) {
      records.add(
          TestTopics.record(first, n % PARTITIONS, null, "later", last.replace(MONTH, LATER)));
    }
    topics.send(records);
  }

  /** A view's topic holds every change, of which the last of each key counts. */
  private static void requireRows(
      String topic, List<Map<String, Object>> expected, boolean isView) {
    boolean byKey = expected.stream().allMatch(row -> row.containsKey("$key"));
    Map<Object, String> written = new LinkedHashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : topics.read(topic)) {
      String key = TestTopics.text(record.key());
      String value = TestTopics.text(record.value());
      Object place = isView ? key : record;
      if (value == null) {
        written.remove(place);
      } else if (!value.contains(LATER)) {
        written.put(place, describe(byKey ? key : null, (Map<?, ?>) Json.parse(value)));
      }
    }
    assertThat(written.values())
        .as(topic)
        .containsExactlyInAnyOrderElementsOf(
            expected.stream()
                .map(row -> describe(byKey ? row.get("$key") : null, columnsOf(row)))
                .toList());
  }

  private static String describe(Object key, Map<?, ?> columns) {
    return key + " " + Keys.canonical(new TreeMap<Object, Object>(columns));
  }

  private static Map<String, Object> columnsOf(Map<String, Object> row) {
    Map<String, Object> columns = new LinkedHashMap<>(row);
    columns.keySet().removeIf(name -> name.startsWith("$"));
    return columns;
  }

  private static List<Map<String, Object>> rowsOf(TestFile.Rows rows) {
    return ((Node.Sequence) rows.node())
        .items().stream().map(row -> ((Node.Mapping) row).value()).toList();
  }

  private static String flowText(String recipe) throws IOException {
    return Files.readString(RECIPES.resolve(recipe + ".yaml"));
  }

  private static TestFile.Case testOf(String recipe) throws IOException {
    String text = Files.readString(RECIPES.resolve(recipe + ".test.yaml"));
    return Binder.bind(Documents.parse(text), TestFile.class).tests().get(0);
  }
}
