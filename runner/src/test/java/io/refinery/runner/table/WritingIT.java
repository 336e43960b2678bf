package io.refinery.runner.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.table.TableSinks;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.engine.row.RowSchema;
import io.refinery.testing.DatabaseServer.Product;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WritingIT extends WithDatabase {
  @OnBoth
  void rejectsWhatTheDatabaseWouldChange(Product product) {
    open(product);
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, price decimal(5, 2), whole int, code varchar(3), day date,
          moment %s, clock time(0), small %s, wide double precision, state varchar(9) NOT NULL DEFAULT 'new')"""
            .formatted(either("timestamp(3)", "datetime(3)"), either("real", "float")));
    List<String> bad =
        List.of(
            "\"price\":1.234",
            "\"price\":1000",
            "\"whole\":\"many\"",
            "\"whole\":1.5",
            "\"whole\":3000000000",
            "\"whole\":\"NA\"",
            "\"whole\":\"007\"",
            "\"code\":\"abc \"",
            "\"code\":\"\\ud800\"",
            "\"day\":\"2026-01-31T09:30:00Z\"",
            "\"day\":\"2026-02-30\"",
            "\"moment\":\"2026-01-31T09:30:00.1234Z\"",
            "\"clock\":\"09:30:00.5\"",
            "\"small\":16777217",
            "\"wide\":0.12345678901234567890123",
            "\"state\":null");
    String good =
        "{\"id\":0,\"price\":1.5,\"whole\":2.0,\"code\":\"😀😀😀\",\"day\":\"2026-01-31\",\"moment\":\"2026-01-31T09:30:00.123Z\",\"clock\":\"09:30\",\"small\":0.1,\"wide\":0.1}\n";
    String rows =
        IntStream.range(0, bad.size())
            .mapToObj(i -> "{\"id\":" + (i + 1) + "," + bad.get(i) + "}\n")
            .collect(joining());
    assertThat(load(rows + good, "table: t").rejected()).isEqualTo(bad.size());
    assertThat(db.rows("SELECT * FROM t"))
        .containsExactly(
            "0|1.50|2|😀😀😀|2026-01-31|2026-01-31 09:30:00.123%s|09:30:00|0.1|0.1|new"
                .formatted(either("", "000")));
    assertThat(rejects().get(0))
        .contains(
            "\"column\":\"price\"",
            "1.234 would be rounded",
            "\"record\":{\"id\":1,\"price\":1.234}");
    assertThat(rejects().get(2)).contains("many", "is not an integer");
  }

  @Test
  void rejectsWhatMariaDbWouldMakeUp() {
    open(
        Product.MARIADB,
        "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, e enum('a', 'b''c'), y year, b binary(2), f double(5, 1), l text CHARACTER SET latin1, big longtext)");
    String rows =
        """
        {"id":null}
        {"id":1,"e":"1"}
        {"id":2,"y":26}
        {"id":3,"b":"AQ=="}
        {"id":4,"f":1.25}
        {"id":5,"l":"😀"}
        {"id":6,"big":"%s"}
        {"id":0,"e":"b'c","y":2026}
        """
            .formatted("x".repeat(16_000_000));
    assertThat(load(rows, "table: t").rejected()).isEqualTo(7);
    assertThat(db.rows("SELECT id, e, y + 0 FROM t")).containsExactly("0|b'c|2026");
  }

  @OnBoth
  void writesExactlyTheRowsThatTheDatabaseTakes(Product product) {
    open(product, "CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0))");
    Random random = new Random(4);
    int[] values =
        IntStream.range(0, 12_000).map(id -> random.nextInt(id < 200 ? 2 : 500)).toArray();
    int[] bad = IntStream.range(0, values.length).filter(id -> values[id] == 0).toArray();
    String rows =
        IntStream.range(0, values.length)
            .mapToObj(id -> id + "," + values[id])
            .collect(joining("\n", "id,n\n", "\n"));
    assertThat(load(rows, "table: t").rejected()).isEqualTo(bad.length);
    assertThat(db.rows("SELECT count(*), sum(n) FROM t"))
        .containsExactly((values.length - bad.length) + "|" + IntStream.of(values).sum());
    assertThat(rejects().stream().map(line -> line.substring(0, line.indexOf(','))))
        .containsExactlyElementsOf(
            IntStream.of(bad).mapToObj(id -> "{\"row\":" + (id + 1)).toList());
  }

  @Test
  void rejectsARowThatBreaksADeferredConstraint() {
    open(Product.POSTGRESQL, "CREATE TABLE t (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    assertThat(load("id\n1\n1\n2\n", "table: t")).isEqualTo(new Counts(3, 2, 0, 1, 0));
  }

  @OnBoth
  void addsIgnoresOrRefusesANewColumn(Product product) {
    open(product, "CREATE TABLE t (id int)");
    assertThatThrownBy(() -> load("ID,extra\n1,x\n", "table: t, on_new_column: reject"))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining("no column \"extra\"");
    load("ID,extra\n2,x\n", "table: t, on_new_column: ignore");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2");
    load("ID,extra\n3,1.25\n", "table: T");
    assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("2|NULL", "3|1.25");
    assertThat(notes).singleElement().asString().contains("gains the column \"extra\"");
  }

  @OnBoth
  void refusesAMismatchBeforeWriting(Product product) {
    open(
        product,
        "CREATE TABLE t (id int NOT NULL, n int, twice int GENERATED ALWAYS AS (n * 2) STORED)",
        "INSERT INTO t (id) VALUES (1)");
    Map.of(
            "n\n1\n",
            "\"id\" needs a value",
            "id,n\n1,2026-01-31\n",
            "cannot hold a date",
            "id,twice\n1,2\n",
            "only the database writes",
            "a,b\n1,2\n",
            "none of its columns",
            "id," + "x".repeat(65) + "\n1,2\n",
            "too long")
        .forEach(
            (rows, message) ->
                assertThatThrownBy(() -> load(rows, "table: t, mode: overwrite"))
                    .isInstanceOf(DataRefusal.class)
                    .hasMessageContaining(message));
    assertThatThrownBy(() -> load("id\n1\n", "table: t, mode: upsert, keys: [key]"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("no column \"key\"");
    assertThatThrownBy(() -> load("id\n1\n", "table: nowhere.t"))
        .hasMessageContaining("no schema \"nowhere\"");
    assertThatThrownBy(() -> load("id\n1\n", "table: t", "table: T"))
        .hasMessageContaining("a target twice");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|NULL|NULL");
  }

  @OnBoth
  void refusesToReplaceRowsThatOthersWouldFollow(Product product) {
    open(
        product,
        "CREATE TABLE t (id int PRIMARY KEY)",
        "CREATE TABLE child (t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)");
    for (String mode : List.of("overwrite", "recreate")) {
      assertThatThrownBy(() -> load("id\n1\n", "table: t, mode: " + mode))
          .hasMessageContaining("would change child");
    }
  }

  @Test
  void refusesATableWithoutTransactions() {
    open(Product.MARIADB, "CREATE TABLE t (id int) ENGINE MyISAM");
    assertThatThrownBy(() -> load("id\n1\n", "table: t"))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContaining("MyISAM");
  }

  @OnBoth
  void refusesTheSourceAsATargetHoweverItIsSpelt(Product product) {
    open(
        product,
        "CREATE TABLE t (id int)",
        "CREATE TABLE u (t int)",
        "CREATE VIEW v AS SELECT id FROM t",
        "INSERT INTO t VALUES (1)");
    String schema = either("public", db.name());
    for (String source :
        List.of(
            "table: t",
            "table: V",
            "query: 'SELECT a.id FROM u, (SELECT * FROM " + schema + ".v) a'")) {
      for (String target : List.of("T", schema.toUpperCase(Locale.ROOT) + ".t", "'\"t\"'")) {
        assertThatThrownBy(
                () ->
                    run(
                        "source: {connection: db, %s}\ntargets: [{connection: other, table: %s, mode: recreate}]"
                            .formatted(source, target)))
            .hasMessageContaining("also the source");
      }
    }
    run(
        "source: {connection: db, query: 'SELECT t AS id FROM u'}\ntargets: [{connection: db, table: t}]");
    TestDatabase elsewhere = TestDatabase.of(product);
    elsewhere.execute("CREATE TABLE t (id int)");
    try (TableSinks sinks =
        new TableSinks(
            Connections.in(Map.of("REFINERY_CONNECTION_E", elsewhere.url())),
            TableSource.table(connection(), "t"),
            notes::add)) {
      Flow flow = Flow.parse("{name: a, source: {file: f}, targets: [{connection: e, table: t}]}");
      assertThat(sinks.open(flow.targets().get(0), RowSchema.UNKNOWN)).isNotNull();
    }
  }

  @OnBoth
  void createsColumnsFromTheDataWithDescriptions(Product product) throws IOException {
    open(product);
    Files.writeString(
        folder.resolve("in.jsonl"),
        """
        {"id":1,"n":1,"mixed":"a","doc":{"z":1.50,"a":[true]},"ok":true,"none":null}
        {"id":2,"n":0.3333333333333333333333333333333333,"mixed":7,"doc":"12"}
        """);
    run(
        """
        source: {file: in.jsonl, columns: {n: {description: "It's \\\\ a share"}}}
        targets: [{connection: db, table: '"a.b"', keys: [id], description: Shares}]""");
    assertThat(read("table: a.b"))
        .containsExactly(
            "{\"id\":1,\"n\":%s,\"mixed\":\"a\",\"doc\":{\"z\":1.50,\"a\":[true]},\"ok\":true,\"none\":null}"
                .formatted(either("1", "1." + "0".repeat(34))),
            "{\"id\":2,\"n\":0.3333333333333333333333333333333333,\"mixed\":\"7\",\"doc\":\"12\",\"ok\":null,\"none\":null}");
    assertThat(TableSource.table(connection(), "a.b").rowSchema().find("n").description())
        .isEqualTo("It's \\ a share");
    assertThat(
            db.rows(
                either(
                    "SELECT obj_description('\"a.b\"'::regclass)",
                    "SELECT table_comment FROM information_schema.tables WHERE table_name = 'a.b' AND table_schema = DATABASE()")))
        .containsExactly("Shares");
    assertThatThrownBy(() -> db.execute("INSERT INTO \"a.b\" (id) VALUES (1)"))
        .message()
        .containsIgnoringCase("duplicate");
  }
}
