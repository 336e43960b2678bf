package io.refinery.runner.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.table.Database;
import io.refinery.connectors.table.PostgreSql;
import io.refinery.connectors.table.RefusedChange;
import io.refinery.connectors.table.RowChange;
import io.refinery.connectors.table.TableTarget;
import io.refinery.connectors.table.TableWriter;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.contracts.flow.Target.OnNewColumn;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Json;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.DatabaseServer.Product;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

class TableWriterIT extends WithDatabase {
  private static final TableTarget UPSERT =
      new TableTarget("t", Mode.UPSERT, List.of("id"), OnNewColumn.ADD, null, List.of());

  private static Row row(String json) {
    return new Row((Fields) new JsonRowReader().read(json.getBytes(UTF_8)), new Origin.Numbered(1));
  }

  private static RowChange put(int id, Object value) {
    return RowChange.put(row("{\"id\":" + id + ",\"v\":" + Json.write(value) + "}"));
  }

  private static RowChange delete(int id) {
    return RowChange.delete(row("{\"id\":" + id + "}"));
  }

  private static List<RefusedChange> write(TableWriter writer, List<RowChange> changes) {
    writer.prepare(changes);
    return writer.write(changes);
  }

  @OnBoth
  void keepsTheOrderOfABatchAndLeavesTheCommitToItsCaller(Product product) {
    open(product);
    try (Database database = Database.forWriting(connection())) {
      TableWriter writer = new TableWriter(database, UPSERT, RowSchema.UNKNOWN);
      assertThat(
              write(writer, List.of(put(1, "a"), delete(1), put(1, "b"), put(2, "c"), delete(2))))
          .isEmpty();
      assertThat(db.rows("SELECT * FROM t")).isEmpty();
      database.commit();
    }
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|b");
  }

  @OnBoth
  void emptiesATableInItsTurnAndMakesNoneForThatAlone(Product product) {
    open(product);
    RowChange empty = RowChange.empty(row("{}"));
    for (List<RowChange> batch :
        List.of(
            List.of(empty),
            List.of(put(1, "a")),
            List.of(empty),
            List.of(put(2, "b"), empty, put(3, "c")))) {
      try (Database database = Database.forWriting(connection())) {
        assertThat(write(new TableWriter(database, UPSERT, RowSchema.UNKNOWN), batch)).isEmpty();
        database.commit();
      }
    }
    assertThat(db.rows("SELECT * FROM t")).containsExactly("3|c");
  }

  @OnBoth
  void randomChangesEndAsIfMadeOneByOne(Product product) {
    open(product, "CREATE TABLE t (id int PRIMARY KEY, v int CHECK (v > 0))");
    Random random = new Random(11);
    Map<Integer, Long> expected = new TreeMap<>();
    List<RowChange> changes = new ArrayList<>();
    List<Integer> bad = new ArrayList<>();
    for (int i = 0; i < 600; i++) {
      int id = random.nextInt(80);
      long value = random.nextInt(20) - 3L;
      changes.add(value < 0 ? delete(id) : put(id, value));
      if (value == 0) {
        bad.add(i);
      } else {
        expected.compute(id, (key, old) -> value < 0 ? null : value);
      }
    }
    try (Database database = Database.forWriting(connection())) {
      assertThat(write(new TableWriter(database, UPSERT, RowSchema.UNKNOWN), changes))
          .extracting(RefusedChange::index)
          .isEqualTo(bad);
      database.commit();
    }
    assertThat(db.rows("SELECT * FROM t ORDER BY id"))
        .isEqualTo(
            expected.entrySet().stream().map(row -> row.getKey() + "|" + row.getValue()).toList());
  }

  @OnBoth
  void noTransactionWaitsForALockWithoutEnd(Product product) {
    open(product);
    boolean postgres = connection().kind() instanceof PostgreSql;
    String question = postgres ? "SHOW lock_timeout" : "SELECT @@lock_wait_timeout";
    try (Database database = Database.forWriting(connection())) {
      assertThat(database.texts(question)).containsExactly(postgres ? "5min" : "300");
      database.rollback();
      assertThat(database.texts(question)).containsExactly(postgres ? "5min" : "300");
    }
  }

  @OnBoth
  void addsAColumnOnceAValueShowsItsType(Product product) {
    open(product);
    try (Database database = Database.forWriting(connection())) {
      TableWriter writer = new TableWriter(database, UPSERT, RowSchema.UNKNOWN);
      for (RowChange change :
          Arrays.asList(
              put(1, null), put(2, new BigDecimal("1.5")), put(3, new BigDecimal("1.2345")))) {
        assertThat(write(writer, List.of(change))).isEmpty();
        database.commit();
      }
    }
    assertThat(db.rows("SELECT id FROM t WHERE v IN (1.5, 1.2345) ORDER BY id"))
        .containsExactly("2", "3");
  }

  @OnBoth
  void outageIsNotARefusal(Product product) {
    open(product);
    try (Database database = Database.forWriting(connection())) {
      TableWriter writer = new TableWriter(database, UPSERT, RowSchema.UNKNOWN);
      write(writer, List.of(put(1, "a")));
      db.server().stop();
      try {
        assertThatThrownBy(() -> writer.write(List.of(put(2, "b"))))
            .isInstanceOf(UnavailableException.class);
        assertThatThrownBy(() -> Database.forWriting(connection()))
            .isInstanceOf(UnavailableException.class)
            .message()
            .doesNotContain(DatabaseServer.PASSWORD, "jdbc:");
      } finally {
        db.server().start();
      }
    }
    assertThat(db.rows("SELECT * FROM t")).isEmpty();
  }

  @OnBoth
  void sessionLostInTheMiddleOfABatchIsNotARefusal(Product product) {
    open(product, "CREATE TABLE t (id int PRIMARY KEY, v text)");
    db.execute(
        either(
            "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NEW; END';"
                + "CREATE TRIGGER b BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()",
            "CREATE TRIGGER b BEFORE INSERT ON t FOR EACH ROW SIGNAL SQLSTATE '70100' SET MYSQL_ERRNO = 1927"));
    assertThatThrownBy(() -> load("id,v\n1,a\n2,b\n", "table: t"))
        .isInstanceOf(UnavailableException.class);
  }
}
