package io.refinery.connectors.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.table.TableTarget;
import io.refinery.contracts.flow.Target.Mode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Refinery writes, as Iceberg's own reader finds it. */
class IcebergWritingIT extends WithCatalog {
  @ParameterizedTest
  @ValueSource(strings = {"rest", "jdbc"})
  void addsColumnsAndNestedFieldsToAPartitionedTable(String catalog) throws IOException {
    use(catalog);
    TableTarget target = target(Mode.INSERT, "city", "bucket(4, id)");
    write(
        target,
        "{'id':1,'city':'Köln/Süd','user':{'name':'Ann'},'items':[{'sku':'a'}]}",
        "{'id':2,'city':null}",
        "{'id':3,'city':'null'}");
    write(
        target,
        "{'ID':4,'city':'"
            + "x".repeat(300)
            + "','price':1.50,'user':{'age':7},'items':[{'qty':2},null]}",
        "{'id':'five'}",
        "{'id':6,'items':[7]}");

    assertThat(Partitioning.written(table().spec())).containsExactly("city", "bucket(4, id)");
    assertThat(theirs())
        .containsExactlyInAnyOrder(
            "(1, Köln/Süd, (Ann, null), [(a, null)], null)",
            "(2, null, null, null, null)",
            "(3, null, null, null, null)",
            "(4, " + "x".repeat(300) + ", (null, 7), [(null, 2), null], 1.50)");
    assertThat(theirs(Expressions.isNull("city"))).singleElement().asString().startsWith("(2,");
    assertThat(theirs(Expressions.equal("id", 3))).hasSize(1);
    assertThat(theirs(Expressions.greaterThan("price", new BigDecimal("1.00")))).hasSize(1);
    assertThat(rejects).hasSize(2);
    assertThat(rejects.get(0)).startsWith("id: ").contains("is not a number");
    assertThat(rejects.get(1)).contains("items[0]", "does not fit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rest", "jdbc"})
  void upsertsDeletesAndTruncationsEqualAMapThoughKeysChangePartition(String catalog)
      throws IOException {
    use(catalog);
    Random random = new Random(3);
    Map<Integer, String> model = new HashMap<>();
    for (int commit = 0; commit < 6; commit++) {
      List<String> changes = new ArrayList<>();
      for (int change = 0; change < 20; change++) {
        int id = random.nextInt(15);
        if (commit == 3 && change == 12) {
          changes.add("-");
          model.clear();
        } else if (random.nextInt(4) == 0) {
          changes.add("-{'id':" + id + "}");
          model.remove(id);
        } else {
          int part = random.nextInt(2);
          changes.add("{'id':%d,'part':%d,'n':%d}".formatted(id, part, commit * 100 + change));
          model.put(id, "(%d, %d, %d)".formatted(id, part, commit * 100 + change));
        }
      }
      write(target(Mode.UPSERT, "part"), changes.toArray(String[]::new));
      assertThat(
              ours().stream()
                  .map(
                      row ->
                          row.replaceAll(
                              "\\{'id':(\\d+),'part':(\\d),'n':(\\d+)}", "($1, $2, $3)")))
          .containsExactlyInAnyOrderElementsOf(model.values());
      if (commit % 3 == 2) {
        assertThat(theirs()).containsExactlyInAnyOrderElementsOf(model.values());
      }
    }
    assertThat(rejects).isEmpty();
  }

  @Test
  void upsertsIntoATableThatWasAlwaysPartitionedAndRejectsWhatItsTypesWouldChange()
      throws IOException {
    Schema schema =
        new Schema(
            NestedField.required(1, "id", Types.UUIDType.get()),
            NestedField.required(2, "at", Types.TimestampType.withoutZone()),
            NestedField.optional(3, "price", Types.DecimalType.of(4, 2)),
            NestedField.optional(4, "qty", Types.IntegerType.get()),
            NestedField.optional(
                5,
                "by",
                Types.MapType.ofRequired(6, 7, Types.IntegerType.get(), Types.DateType.get())));
    theirs.createTable(TABLE, schema, PartitionSpec.builderFor(schema).day("at").build());
    String id = new UUID(1, 2).toString();
    String start = "{'id':'" + id + "','at':'2026-01-0";
    write(target(Mode.UPSERT), start + "1T10:00:00Z'}");
    write(
        target(Mode.UPSERT),
        start + "2T10:00:00Z','price':1.5,'qty':3,'by':{'7':'2026-03-01'}}",
        start + "3T10:00:00Z','price':1.555}",
        start + "3T10:00:00Z','price':100}",
        start + "3T10:00:00Z','qty':3000000000}",
        start + "3T10:00:00.000000001Z'}",
        "{'id':'" + id + "'}",
        "-{'id':null}");

    assertThat(theirs()).containsExactly("(" + id + ", 2026-01-02T10:00, 1.50, 3, {7=2026-03-01})");
    assertThat(ours())
        .containsExactly(start + "2T10:00:00Z','price':1.50,'qty':3,'by':{'7':'2026-03-01'}}");
    assertThat(rejects)
        .map(reason -> reason.replaceAll(":.*(rounded|too large|allow null|be null).*", " $1"))
        .containsExactly(
            "price rounded",
            "price too large",
            "qty too large",
            "at rounded",
            "at allow null",
            "id be null");
    assertThat(table().spec().isPartitioned()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rest", "jdbc"})
  void offsetsFenceAZombieEvenAfterAnotherEngineHasCompactedAndExpired(String kind)
      throws IOException {
    use(kind);
    TableTarget target = target(Mode.INSERT);
    try (IcebergCatalog catalog = IcebergCatalog.forWriting(connection)) {
      stage(catalog, target, new OffsetAdvance("s", Map.of(), Map.of("t-0", 1L)), "{'id':0}")
          .commit();
      OffsetAdvance second = new OffsetAdvance("s", Map.of("t-0", 1L), Map.of("t-0", 2L));
      IcebergWrite zombie = stage(catalog, target, second, "{'id':1}");
      IcebergWrite neighbour =
          stage(catalog, target, new OffsetAdvance("s", Map.of(), Map.of("t-1", 9L)), "{'id':8}");
      stage(catalog, target, second, "{'id':1}").commit();
      assertThat(table().currentSnapshot().summary())
          .containsEntry("refinery.offsets", "{\"t-0\":2}");

      Table table = table();
      List<Record> all = new ArrayList<>();
      IcebergGenerics.read(table).build().forEach(all::add);
      var compaction = table.newRewrite().addFile(theirFile(FileFormat.PARQUET, all));
      table.newScan().planFiles().forEach(task -> compaction.deleteFile(task.file()));
      compaction.commit();
      table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
      assertThat(table.snapshots()).singleElement().returns("replace", Snapshot::operation);

      assertThatThrownBy(zombie::commit).isInstanceOf(OffsetAdvance.OvertakenException.class);
      neighbour.commit();
      assertThat(catalog.offsets("sales.orders", "s")).isEqualTo(Map.of("t-0", 2L, "t-1", 9L));
    }
    assertThat(theirs()).containsExactlyInAnyOrder("(0)", "(1)", "(8)");
  }

  @Test
  void aWriteThatIsGivenUpLeavesNoTableAndNoRows() throws IOException {
    try (IcebergCatalog catalog = IcebergCatalog.forWriting(connection)) {
      stage(catalog, target(Mode.INSERT), null, "{'id':0}").close();
    }
    assertThat(theirs.tableExists(TABLE)).isFalse();
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".parquet"));
    }
  }
}
