package io.refinery.runner.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.DataFailure;
import io.refinery.contracts.report.Counts;
import io.refinery.testing.DatabaseServer.Product;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each mode, with awkward names, nulls, decimals and time zones. */
class ModesIT extends WithDatabase {
  private static final String QUOTED = "\"Order \"\"Items\"\"; `x`?\"";
  private static final String TABLE = "table: 'Order \"Items\"; `x`?'";
  private static final String KEYS = ", keys: [select]";
  private static final String ROWS =
      """
      select,Unit Price (€),it's,"a.b ""c""\"
      2,12345678901234567890.123,2026-07-01T09:30:00.123456+02:00,Zoë 😀 \\ '); --
      3,,,""
      """;
  private static final String OLD_ONE = "1|1.500|2020-01-01 00:00:00.000000|one";
  private static final String OLD_TWO = "2|NULL|NULL|two";
  private static final String TWO =
      "2|12345678901234567890.123|2026-07-01 07:30:00.123456|Zoë 😀 \\ '); --";
  private static final String THREE = "3|NULL|NULL|";

  private void existing(Product product) {
    open(product);
    db.execute(
        """
        CREATE TABLE %s ("select" int PRIMARY KEY, "unit price (€)" decimal(30, 3), "IT'S" %s,
          "a.b ""c""\" varchar(40) DEFAULT 'new', own varchar(9) DEFAULT 'default')"""
            .formatted(QUOTED, either("timestamptz", "timestamp(6) NULL")),
        "INSERT INTO %s VALUES (1, 1.5, '2020-01-01', 'one', 'kept'), (2, NULL, NULL, 'two', 'kept')"
            .formatted(QUOTED));
  }

  private List<String> content(String price, String time) {
    String shown = either("to_char(%s, 'YYYY-MM-DD HH24:MI:SS.US')", "cast(%s AS char)");
    return db.rows(
        "SELECT \"select\", %s, %s, \"a.b \"\"c\"\"\" FROM %s ORDER BY 1"
            .formatted(price, shown.formatted(time), QUOTED));
  }

  private List<String> content() {
    return content("\"unit price (€)\"", "\"IT'S\"");
  }

  private List<String> own() {
    return db.rows("SELECT own FROM " + QUOTED + " ORDER BY \"select\"");
  }

  @OnBoth
  void insertAddsRowsAndRejectsATakenKey(Product product) {
    existing(product);
    assertThat(load(ROWS, TABLE)).isEqualTo(new Counts(2, 1, 0, 1, 0));
    assertThat(content()).containsExactly(OLD_ONE, OLD_TWO, THREE);
    assertThat(rejects())
        .singleElement()
        .asString()
        .startsWith("{\"row\":1,\"step\":\"target\"")
        .containsIgnoringCase("duplicate")
        .contains("+02:00");
    assertThat(load(ROWS.replace("\n2,", "\n4,"), TABLE).out()).isEqualTo(1);
    assertThat(content()).endsWith("4" + TWO.substring(1));
  }

  @OnBoth
  void overwriteReplacesRowsAndKeepsTheTable(Product product) {
    existing(product);
    assertThat(load(ROWS, TABLE + ", mode: overwrite").out()).isEqualTo(2);
    assertThat(content()).containsExactly(TWO, THREE);
    assertThat(own()).containsExactly("default", "default");
  }

  @OnBoth
  void recreateReplacesTheTable(Product product) {
    existing(product);
    load(ROWS, TABLE + ", mode: recreate");
    assertThat(content("\"Unit Price (€)\"", "\"it's\"")).containsExactly(TWO, THREE);
    assertThatThrownBy(this::own).hasMessageContaining("own");
    assertThat(tables()).hasSize(1);
  }

  @OnBoth
  void updateChangesRowsAndRejectsThoseThatMatchNone(Product product) {
    existing(product);
    for (int again = 0; again < 2; again++) {
      assertThat(load(ROWS, TABLE + ", mode: update" + KEYS)).isEqualTo(new Counts(2, 1, 0, 1, 0));
    }
    assertThat(content()).containsExactly(OLD_ONE, TWO);
    assertThat(own()).containsExactly("kept", "kept");
    assertThat(rejects()).singleElement().asString().contains("no row of the table has the key 3");
  }

  @OnBoth
  void upsertChangesAndAddsRows(Product product) {
    existing(product);
    assertThat(load(ROWS + "1,,,\n", TABLE + ", mode: upsert" + KEYS).out()).isEqualTo(3);
    assertThat(content()).containsExactly("1|NULL|NULL|NULL", TWO, THREE);
    assertThat(own()).containsExactly("kept", "kept", "default");
    assertThat(notes).isEmpty();
  }

  @OnBoth
  void everyModeCreatesAMissingTable(Product product) {
    open(product);
    for (String mode : List.of("insert", "overwrite", "recreate", "upsert", "update")) {
      load(ROWS, TABLE + ", mode: " + mode + KEYS);
      assertThat(content("\"Unit Price (€)\"", "\"it's\""))
          .isEqualTo(mode.equals("update") ? List.of() : List.of(TWO, THREE));
      db.execute("DROP TABLE " + QUOTED);
    }
  }

  @OnBoth
  void lastRowForAKeyWinsAndOnlyEqualKeysMeet(Product product) {
    open(product);
    for (String mode : List.of("upsert", "overwrite", "recreate")) {
      load("k,v\na,1\nA,2\na ,3\ná,4\na,5\na,6\n", "table: t, keys: [K], mode: " + mode);
      assertThat(db.rows("SELECT k, v FROM t ORDER BY v"))
          .containsExactly("A|2", "a |3", "á|4", "a|6");
    }
  }

  @OnBoth
  void upsertNeverReplacesARowThatSharesAnotherUniqueColumn(Product product) {
    open(
        product,
        "CREATE TABLE t (id int PRIMARY KEY, mail varchar(9) UNIQUE)",
        "INSERT INTO t VALUES (1, 'a')");
    assertThat(load("id,mail\n2,a\n3,b\n", "table: t, mode: upsert, keys: [id]").rejected())
        .isEqualTo(1);
    assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|a", "3|b");
  }

  @OnBoth
  void failedRunLeavesEveryTableAsItWas(Product product) {
    open(
        product,
        "CREATE TABLE t (id int PRIMARY KEY)",
        "INSERT INTO t VALUES (7)",
        "CREATE TABLE broken (id int, more text)");
    db.execute(
        either(
            "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM gone; END';"
                + "CREATE TRIGGER b BEFORE INSERT ON broken FOR EACH ROW EXECUTE FUNCTION f()",
            "CREATE TRIGGER b BEFORE INSERT ON broken FOR EACH ROW DELETE FROM gone"));
    for (String mode : List.of("insert", "overwrite", "recreate", "update", "upsert")) {
      assertThatThrownBy(
              () ->
                  load(
                      "id,more\n7,x\n8,y\n",
                      "table: t, keys: [id], mode: " + mode,
                      "table: fresh",
                      "table: broken"))
          .isInstanceOf(DataFailure.class)
          .hasMessageContaining("gone");
      assertThat(db.rows("SELECT * FROM t")).containsExactly("7");
      assertThat(tables()).containsExactly("broken", "t");
    }
  }

  @Test
  void sweepsAwayWhatAKilledRunHadStaged() {
    open(Product.MARIADB, "CREATE TABLE refinery_stage_" + "0".repeat(32) + " (id int)");
    load("id\n1\n", "table: t");
    assertThat(tables()).containsExactly("t");
  }
}
