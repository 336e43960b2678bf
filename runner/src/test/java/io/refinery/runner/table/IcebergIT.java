package io.refinery.runner.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.testing.DatabaseServer.Product;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs on a JDBC catalog. As in the product, Hadoop is not on the class path. */
class IcebergIT extends WithDatabase {
  @Override
  String url() {
    return "iceberg:" + db.url() + "&warehouse=file:" + folder.resolve("lake");
  }

  @OnBoth
  void makesUpsertsOverwritesAndRecreatesATable(Product product) {
    open(product);
    String target =
        "table: shop.eu.orders, keys: [id], partition_by: [month(day), 'truncate(1, name)'], mode: ";
    load(
        "id,name,day,price\n1,Ann,2026-01-31,1.50\n2,Bo,2026-02-01,2.25\n1,Al,2026-03-01,3.00\n",
        target + "upsert");
    assertThat(
            load(
                    "id,name,day,price,ok\n2,Cy,2026-04-01,4.00,true\n3,Di,2026-04-01,0.125,true\n",
                    target + "upsert")
                .rejected())
        .isEqualTo(1);

    assertThat(rejects()).singleElement().asString().contains("would be rounded", "decimal(38, 2)");
    assertThat(notes).contains("table shop.eu.orders gains the column \"ok\"");
    assertThat(folder.resolve("lake/shop/eu/orders/data/day_month=2026-03/name_trunc=A"))
        .isNotEmptyDirectory();
    assertThat(read("table: shop.eu.orders"))
        .containsExactly(
            "{\"id\":1,\"name\":\"Al\",\"day\":\"2026-03-01\",\"price\":3.00,\"ok\":null}",
            "{\"id\":2,\"name\":\"Cy\",\"day\":\"2026-04-01\",\"price\":4.00,\"ok\":true}");

    load("id,name\n7,Ed\n", "table: shop.eu.orders, mode: overwrite");
    assertThat(read("table: shop.eu.orders"))
        .containsExactly("{\"id\":7,\"name\":\"Ed\",\"day\":null,\"price\":null,\"ok\":null}");
    load("{\"id\":\"x\",\"tags\":[],\"any\":{}}\n", "table: shop.eu.orders, mode: recreate");
    assertThat(read("table: shop.eu.orders"))
        .containsExactly("{\"id\":\"x\",\"tags\":[],\"any\":{}}");
  }

  @Test
  void refusesWhatCannotBeWrittenBeforeItWrites() {
    open(Product.POSTGRESQL);
    String rows = "id,name,day\n1,Ann,2026-01-31\n";
    Map<String, String> refusals = new LinkedHashMap<>();
    refusals.put("table: n, partition_by: [hour(day)]", "cannot be partitioned by [hour(day)]");
    refusals.put("table: n, partition_by: [day(dai)]", "dai");
    refusals.put("table: n, partition_by: [bucket(4, id)]", "takes a number and then a column");
    refusals.put("table: a/b", "slash");
    refusals.put("table: n, keys: [id]", "use mode: upsert, or remove keys");
    refusals.put("table: n, keys: [id], mode: update", "use mode: upsert");
    refusals.forEach(
        (target, why) -> assertThatThrownBy(() -> load(rows, target)).hasMessageContaining(why));
    assertThat(tables()).isEmpty();

    load(rows, "table: t, partition_by: [name]");
    assertThatThrownBy(() -> load(rows, "table: t, partition_by: [day]"))
        .hasMessageContaining("it is partitioned by [name]");
    assertThatThrownBy(() -> load("id,name\n1,Al\n", "table: t, mode: upsert, keys: [id]"))
        .hasMessageContaining("would empty its column \"day\"");
    assertThatThrownBy(() -> load("id,day\n1,true\n", "table: t"))
        .hasMessageContaining("cannot hold");
    assertThatThrownBy(() -> load(rows, "table: t", "table: default.T"))
        .hasMessageContaining("a target twice");
    assertThatThrownBy(
            () -> run("source: {connection: db, table: t}\ntargets: [{connection: db, table: t}]"))
        .hasMessageContaining("also the source");
    assertThatThrownBy(() -> read("query: select 1")).hasMessageContaining("runs no queries");
    assertThatThrownBy(
            () ->
                run(
                    "source: {file: in.csv}\ntargets: [{connection: other, table: t, partition_by: [id]}]"))
        .hasMessageContaining("is for a file or an Iceberg table");
    assertThat(read("table: t")).hasSize(1);
  }

  @Test
  void rowsWithAwkwardNamesOrStrayColumnsDoNotStopTheOthers() {
    open(Product.POSTGRESQL);
    String wide =
        IntStream.range(0, 120).mapToObj(n -> "\"k" + n + "\":1").collect(joining(",", "{", "}"));
    String plain = "{\"a b\":1,\"é.x\":2,\"o\":{\"p\":1},\"m\":" + wide + "}\n";
    assertThat(
            load(plain + plain + wide + "\n" + "{\"o.p\":3}\n", "table: t, partition_by: [a b]")
                .rejected())
        .isEqualTo(2);
    assertThat(read("table: t"))
        .containsOnly(plain.strip().replace(wide, wide.replace(":1", ":\"1\"")))
        .hasSize(2);
  }
}
