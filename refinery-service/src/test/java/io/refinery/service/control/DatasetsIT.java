package io.refinery.service.control;

import static io.refinery.service.control.Instance.plain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refinery.contracts.Limits;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.DatasetVersion;
import io.refinery.contracts.report.FlowState;
import io.refinery.contracts.report.Verdict;
import io.refinery.engine.dataset.KeyIndex;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.dataset.DatasetLibrary;
import io.refinery.service.dataset.Standardizer;
import io.refinery.service.dataset.Upload;
import io.refinery.service.project.DraftLibrary;
import io.refinery.testing.SharedBroker;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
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
    assertThatThrownBy(() -> server.control.datasets().delete("skus", false))
        .hasMessageContaining("in use by checked");
    server.flows().delete("checked");
    server.control.datasets().delete("skus", false);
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
    String kept = lastChunk();
    for (int version = 3; version <= Limits.DATASET_VERSIONS + 1; version++) {
      server.load("swept", "id\n" + version + "\n");
    }
    String current = lastChunk();

    server.setClockAhead(Duration.ofHours(2));
    await().atMost(Duration.ofSeconds(30)).until(() -> removedChunks().contains(old));
    server.setClockAhead(Duration.ZERO);
    assertThat(removedChunks()).doesNotContain(kept, current);
    server.control.datasets().rollBack("swept", 2, false);
    assertThat(holds("swept", "id", "2")).isTrue();
  }

  @Test
  void rollsBackToAnyVersionThatIsKept() {
    DatasetLibrary library = server.control.datasets();
    server.load("undone", "id\n1\n");
    assertThatThrownBy(() -> library.rollBack("undone", null, false))
        .hasMessageContaining("no earlier version");
    server.add("undone", "id\n2\n");
    server.load("undone", "id\n3\n");

    assertThat(library.rollBack("undone", null, false).message())
        .isEqualTo("undone is at version 4, with 2 rows as in version 2");
    assertThat(List.of("1", "2", "3"))
        .filteredOn(id -> holds("undone", "id", id))
        .containsExactly("1", "2");
    server.add("undone", "id\n4\n");
    assertThat(library.history("undone"))
        .extracting(DatasetVersion::rows)
        .containsExactly(1L, 2L, 1L, 2L, 3L);
    assertThatThrownBy(() -> library.rollBack("undone", 9, false))
        .hasMessageEndingWith("are 1, 2, 3, 4");

    library.delete("undone", false);
    server.load("undone", "id\n5\n");
    assertThat(library.history("undone")).hasSize(1);
  }

  @Test
  void keepsTheColumnsThatJoinAddsWithoutNamingThem() {
    server.load("towns", "zip\n1\n");
    server.load("towns", "zip,town,size\n1,Ur,9\n");
    server.publish(plain("located", "{op: join, dataset: towns, keys: {zip: zip}}"));

    assertThat(server.control.datasets().show("towns").flows()).containsExactly("located");
    assertThatThrownBy(() -> server.load("towns", "zip,town\n1,Ur\n"))
        .hasMessageContaining("its join adds size");
    assertThatThrownBy(() -> server.control.datasets().rollBack("towns", 1, false))
        .hasMessageContaining("its join adds town, size");
    server.publish(
        plain("located", "{op: join, dataset: towns, keys: {zip: zip}, columns: [town]}"));
    assertThat(server.load("towns", "zip,town\n1,Ur\n").version()).isEqualTo(3);
  }

  @Test
  void followsTheLatestRecordOfEachKey() throws Exception {
    DatasetLibrary library = server.control.datasets();
    WIRE.create("stock", 2);
    WIRE.send("stock", "a", "not json");
    WIRE.send("stock", "a", "{\"sku\": \"A\"}");
    WIRE.send("stock", "b", "{\"sku\": \"B\"}");
    WIRE.send("stock", "b", null);
    server.control.feeds().load("stock", null, "{topic: stock}", true);
    server.control.feeds().load("stock-then", null, "{topic: stock}", false);
    assertThat(library.show("stock").rows()).isEqualTo(1);
    assertThatThrownBy(() -> server.add("stock", "sku\nX\n"))
        .hasMessageContaining("write them to the topic");

    WIRE.send("stock", "c", "{oops");
    await().atMost(Duration.ofMinutes(1)).until(() -> library.show("stock").feed().error() != null);
    assertThat(library.show("stock").feed().error()).contains("stock/");
    assertThat(holds("stock", "sku", "A")).isTrue();

    WIRE.send("stock", "c", "{\"sku\": \"C\"}");
    await().atMost(Duration.ofMinutes(1)).until(() -> holds("stock", "sku", "C"));
    assertThat(library.show("stock").feed().error()).isNull();
    assertThat(library.history("stock")).hasSize(1);
    assertThat(library.show("stock-then").rows()).isEqualTo(1);

    assertThat(server.load("stock", "sku\nZ\n").notes())
        .singleElement()
        .asString()
        .contains("no longer follows");
    assertThat(library.show("stock").feed()).isNull();
  }

  @Test
  void keepsRowsThatAreInUseUnlessEmptyingIsForced() {
    DatasetLibrary library = server.control.datasets();
    server.load("ports", "code\n");
    server.load("ports", "code\nOSL\n");
    server.publish(plain("docking", "{op: validate, column: code, dataset: ports}"));

    assertThatThrownBy(() -> server.load("ports", "code\n"))
        .hasMessageContainingAll("no rows for the flow docking", "--force");
    assertThatThrownBy(() -> library.rollBack("ports", 1, false)).hasMessageContaining("no rows");
    assertThat(holds("ports", "code", "OSL")).isTrue();

    Upload header = new Upload("p.csv", "{}", new ByteArrayInputStream("code\n".getBytes(UTF_8)));
    library.load("ports", header, new DatasetLibrary.Terms(null, true, true));
    assertThat(library.show("ports").rows()).isZero();
  }

  @Test
  void keepsItsRowsUntilARecreatedTopicHasSomeButNotAfterTombstones() throws Exception {
    DatasetLibrary library = server.control.datasets();
    WIRE.create("berths", 1);
    WIRE.send("berths", "a", "{\"id\": \"A\"}");
    server.control.feeds().load("berths", null, "{topic: berths}", true);

    try (Admin admin = Admin.create(Map.of("bootstrap.servers", WIRE.bootstrap()))) {
      admin.deleteTopics(List.of("berths")).all().get();
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> WIRE.create("berths", 2));
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> assertThat(library.show("berths").feed().error()).contains("has no rows"));
    assertThat(holds("berths", "id", "A")).isTrue();

    WIRE.send("berths", "b", "{\"id\": \"B\"}");
    await().atMost(Duration.ofMinutes(1)).until(() -> holds("berths", "id", "B"));
    assertThat(holds("berths", "id", "A")).isFalse();
    WIRE.send("berths", "b", null);
    await().atMost(Duration.ofMinutes(1)).until(() -> library.show("berths").rows() == 0);
  }

  @Test
  void readsAReplacementsValuesAsTheLastFilesWere() {
    server.load(
        "chapters",
        "a.csv",
        "{types: lock_all, delimiter: ';', columns: {gone: integer}}",
        "code;gone\n1.1;1\n");

    assertThat(server.load("chapters", "code,page\n1.10,2\n").notes())
        .anyMatch(note -> note.message().contains("lock_all"));

    assertThat(holds("chapters", "code", "1.10")).isTrue();
    assertThat(holds("chapters", "code", "1.1")).isFalse();
    assertThat(server.control.datasets().show("chapters").columns())
        .extracting(DatasetReport.DatasetColumn::type)
        .containsExactly("string", "string");
  }

  @Test
  void countsDraftsAndJobsAmongItsUsers() {
    DatasetLibrary library = server.control.datasets();
    server.load("tides", "port,height\nOSL,1\n");
    server
        .control
        .jobs()
        .save(
            "default",
            "tidy",
            "{name: tidy, flow: {name: t, source: {dataset: tides}, steps: [{op: round, column: height}], targets: [{file: t.csv}]}}"
                .getBytes(UTF_8));
    new DraftLibrary(server.control.definitions())
        .save(
            "default",
            "sketch",
            new DraftLibrary.Edit(
                0,
                "{name: sketch, source: {file: a.csv}, steps: [{op: validate, column: port, dataset: tides}]}",
                null));

    assertThatThrownBy(() -> server.load("tides", "port\nOSL\n"))
        .hasMessageContainingAll("the job tidy", "height");
    assertThatThrownBy(() -> server.load("tides", "town,height\nOSL,1\n"))
        .hasMessageContaining("the draft sketch");
    server.control.jobs().delete("default", "tidy");
    assertThat(library.show("tides").drafts()).containsExactly("default/sketch");
    assertThatThrownBy(() -> library.delete("tides", false))
        .hasMessageContainingAll("the draft sketch", "--force");
    assertThat(library.delete("tides", true).outcome()).isEqualTo(Verdict.Outcome.DELETED);
  }

  @Test
  void readsWhatFlowWrites() throws Exception {
    WIRE.create("maker.out", 1);
    WIRE.send("maker.out", null, "{\"sku\": \"A\"}");
    WIRE.send("maker.out", null, "{\"sku\": \"A\"}");
    server.publish(plain("maker"));

    assertThat(server.control.feeds().load("made", null, "{flow: maker}", false).message())
        .endsWith("2 rows");
    assertThatThrownBy(() -> server.control.feeds().load("made", null, "{flow: makr}", false))
        .hasMessageContaining("did you mean \"maker\"?");
    assertThatThrownBy(() -> server.control.feeds().load("made", null, "{topic: nowhere}", false))
        .hasMessageContaining("there is no topic nowhere");
  }

  @Test
  void proposesTheNearestValuesOfDataset() {
    server.load("fruit", "name\nbanana\ncherry\n");
    var question =
        new Standardizer.Question(
            "item", Map.of("bananna", 3L, "cherry", 1L), null, "fruit", "name", null, null);

    assertThat(server.control.standardizing().answer(question).step())
        .contains("standardize", "bananna", "banana")
        .doesNotContain("cherry");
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
