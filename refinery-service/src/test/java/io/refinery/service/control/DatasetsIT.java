package io.refinery.service.control;

import static io.refinery.service.control.Instance.plain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.testing.SharedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetsIT {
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

  private static boolean holds(String dataset, String column, String text) {
    return server.dataset(dataset).index(column, false).contains(text, text);
  }

  @Test
  void freezesTypesAndKeepsSpellings() {
    server.load("prices", "code,price\n007,1.50\nNA,NA\n");
    server.add("prices", "Code\n12\nNA\n");

    DatasetReport report = server.control.datasets().show("prices");
    assertThat(report.version()).isEqualTo(2);
    assertThat(report.rows()).isEqualTo(4);
    assertThat(report.columns())
        .extracting(DatasetReport.DatasetColumn::type)
        .containsExactly("string", "decimal");
    assertThat(List.of("007", "NA", "12")).allMatch(code -> holds("prices", "code", code));
    assertThat(holds("prices", "code", "7")).isFalse();
    assertThat(holds("prices", "price", "1.50")).isTrue();
    assertThat(server.dataset("prices")).isSameAs(server.dataset("prices"));
  }

  @Test
  void refusesWholeFileForOneBadRow() {
    server.load("whole", "id,name\n1,a\n");

    assertThatThrownBy(() -> server.load("whole", "id,name\n1,a\n2,b\n3,c,d\n"))
        .hasMessageStartingWith("given.csv: row 3");
    assertThatThrownBy(() -> server.add("whole", "id,name\n2,b\nx,c\n"))
        .hasMessageStartingWith("more.csv: row 2, column \"id\"");
    assertThatThrownBy(() -> server.add("whole", "id,nme\n2,b\n"))
        .hasMessageContaining("did you mean \"name\"?");
    assertThatThrownBy(
            () -> server.load("whole", "a.jsonl", "{columns: {id: date}}", "{\"id\": 1}"))
        .hasMessageContaining("row 1");
    assertThat(server.control.datasets().show("whole").version()).isEqualTo(1);
  }

  @Test
  void saysWhenLoadingDropsAddedRows() {
    server.load("grown", "id\n1\n");
    server.add("grown", "id\n2\n3\n");

    assertThat(server.load("grown", "id\n4\n").notes())
        .singleElement()
        .asString()
        .contains("drops the 2 rows");
    assertThat(holds("grown", "id", "2")).isFalse();
    assertThat(server.load("grown", "id\n4\n").notes()).isEmpty();
  }

  @Test
  void protectsWhatFlowsUse() {
    Verdict accepted =
        server.publish(plain("checked", "{op: validate, column: sku, dataset: skus}"));
    assertThat(accepted.notes()).singleElement().asString().contains("waits for the dataset skus");

    assertThat(server.load("skus", "article\nA\n").notes())
        .singleElement()
        .asString()
        .contains("goes on waiting");
    assertThat(server.flows().status("checked").state()).isEqualTo(FlowState.WAITING);
    assertThat(server.flows().status("checked").error()).contains("has no column \"sku\"");
    server.load("skus", "sku\nA\n");
    assertThat(server.flows().status("checked").error()).isNull();

    assertThatThrownBy(() -> server.load("skus", "article\nA\n"))
        .hasMessageContaining("is not replaced");
    assertThatThrownBy(() -> server.control.datasets().delete("skus"))
        .hasMessageContaining("in use by checked");
    server.flows().delete("checked");
    server.control.datasets().delete("skus");
    assertThat(server.dataset("skus")).isNull();
  }

  @Test
  void carriesRowsLargerThanRecordsToAnotherInstance(@TempDir Path data) {
    Random random = new Random(11);
    List<String> keys =
        IntStream.of(1, 2_000_000, 600_000, 5)
            .mapToObj(
                length ->
                    random
                        .ints(length, 'a', 'z')
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining()))
            .toList();
    String lines =
        keys.stream().map("{\"key\": \"%s\"}\n"::formatted).collect(Collectors.joining());
    server.load("large", "large.jsonl", "{}", lines + "{\"other\": 1}");

    try (Instance other = new Instance(WIRE.bootstrap(), data)) {
      KeyIndex index = other.dataset("large").index("key", false);
      assertThat(keys.stream().filter(key -> index.contains(key, key)).count()).isEqualTo(4);
    }
  }

  @Test
  void removesSupersededChunksAndNoOthers() {
    server.load("swept", "id\n1\n");
    String old = lastChunk();
    server.load("swept", "id\n2\n");
    String current = lastChunk();

    server.setClockAhead(Duration.ofHours(2));
    await().atMost(Duration.ofSeconds(30)).until(() -> removedChunks().contains(old));
    server.setClockAhead(Duration.ZERO);
    assertThat(removedChunks()).doesNotContain(current);
  }

  private static String lastChunk() {
    List<ConsumerRecord<byte[], byte[]>> chunks = WIRE.read(ControlTopics.CHUNKS.topic());
    return new String(chunks.get(chunks.size() - 1).key(), UTF_8);
  }

  private static List<String> removedChunks() {
    return WIRE.read(ControlTopics.CHUNKS.topic()).stream()
        .filter(chunk -> chunk.value() == null)
        .map(chunk -> new String(chunk.key(), UTF_8))
        .toList();
  }
}
