package io.refinery.runner.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.table.Database;
import io.refinery.connectors.table.RefusedChange;
import io.refinery.connectors.table.RowChange;
import io.refinery.connectors.table.TableTarget;
import io.refinery.connectors.table.TableWriter;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.testing.DatabaseServer.Product;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class KeepingTablesIT extends WithDatabase {
  private static String wide(int id, int columns) {
    return IntStream.range(0, columns)
        .mapToObj(n -> "\"k" + n + "\":1")
        .collect(Collectors.joining(",", "{\"id\":" + id + ",", "}"));
  }

  private static List<RefusedChange> write(TableWriter writer, String... records) {
    List<RowChange> changes =
        Stream.of(records)
            .map(
                json ->
                    RowChange.put(
                        new Row(
                            (Fields) new JsonRowReader().read(json.getBytes(UTF_8)),
                            new Origin.Numbered(1))))
            .toList();
    writer.prepare(changes);
    return writer.write(changes);
  }

  @OnBoth
  void aRunThatRejectsMostOfItsRowsReplacesNone(Product product) {
    open(
        product,
        "CREATE TABLE t (id int PRIMARY KEY CHECK (id > 0))",
        "INSERT INTO t VALUES (1), (2)");

    assertThatThrownBy(() -> load("id\n-1\n-2\n", "table: t, mode: overwrite"))
        .isInstanceOf(DataFailure.class)
        .hasMessageContaining("t keeps its rows");
    assertThatThrownBy(() -> load("id,v\n,a\n,b\n3,c\n", "table: t, mode: recreate, keys: [id]"))
        .hasMessageContaining("rejected 2 of 3");

    assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("1", "2");
    assertThat(tables()).containsExactly("t");
    assertThat(load("id\n-1\n-2\n3\n", "table: t").rejected()).isEqualTo(2);
  }

  @OnBoth
  void theRecordWithJunkKeysIsTheRejectOfARun(Product product) {
    open(product);
    String longName = "{\"" + "x".repeat(80) + "\":1,";

    assertThat(
            load(
                    "{\"id\":1}\n" + wide(2, 1_200).replace("{", longName) + "\n{\"id\":3}",
                    "table: t")
                .rejected())
        .isEqualTo(1);
    assertThat(load(wide(4, 990) + "\n{\"id\":5,\"late\":6}", "table: t").rejected()).isEqualTo(1);

    assertThat(rejects())
        .singleElement()
        .asString()
        .contains("\"row\":1", "limit of 100 new columns");
    assertThat(db.rows("SELECT * FROM t WHERE id > 3")).containsExactly("5|6");
    assertThat(load(wide(6, 150), "table: wide").out()).isEqualTo(1);
  }

  @OnBoth
  void theRecordWithJunkKeysIsTheRejectOfASink(Product product) {
    open(product);
    try (Database database = Database.forWriting(connection())) {
      TableWriter writer =
          new TableWriter(
              database,
              new TableTarget(
                  "t", Target.Mode.INSERT, List.of(), Target.OnNewColumn.ADD, null, List.of()),
              RowSchema.UNKNOWN);
      for (int round = 0; round < 2; round++) {
        assertThat(write(writer, wide(1, 990))).hasSize(1);
        database.commit();
        assertThat(write(writer, wide(2, 990), "{\"id\":3,\"late\":4}"))
            .extracting(RefusedChange::index)
            .containsExactly(0);
        database.commit();
      }
      assertThat(db.rows("SELECT * FROM t")).containsExactly("3|4", "3|4");
      assertThat(write(writer, wide(5, 110), wide(6, 110), wide(7, 110))).isEmpty();
    }
  }
}
