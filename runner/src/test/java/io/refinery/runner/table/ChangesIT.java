package io.refinery.runner.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.testing.DatabaseServer.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

class ChangesIT extends WithDatabase {
  @OnBoth
  void aFileOfEventsLeavesATableEqualToItsSourceWhateverStepsHoldRowsBack(Product product)
      throws IOException {
    open(product);
    Random random = new Random(7);
    Map<String, Integer> source = new TreeMap<>();
    List<String> events = new ArrayList<>();
    for (int n = 1; n <= 500; n++) {
      if (n == 440) {
        events.add(event("t", "null", "null"));
        source.clear();
      }
      String id = "K" + random.nextInt(10, 60);
      Integer old = source.remove(id);
      String before = old == null ? "null" : row(id, old);
      String other = "K" + random.nextInt(10, 60);
      if (old != null && random.nextBoolean()) {
        events.addAll(List.of(event("d", before, "null"), "null"));
      } else {
        id = source.containsKey(other) ? id : other;
        source.put(id, n);
        events.add(event(old == null ? "c" : "u", before, row(id, n)));
      }
    }

    Files.write(folder.resolve("in.jsonl"), events);

    run(
        """
        source: {file: in.jsonl, envelope: debezium}
        steps:
          - {op: filter, drop: n % 5 == 0}
          - {op: sort, by: -n}
          - {op: change_case, column: id, to: lower}
        targets: [{connection: db, table: copy, mode: upsert, keys: [id], filtered: delete}]
        """);

    source.values().removeIf(n -> n % 5 == 0);
    assertThat(db.rows("SELECT id, n FROM copy ORDER BY id"))
        .isNotEmpty()
        .isEqualTo(
            source.keySet().stream()
                .map(id -> id.replace('K', 'k') + "|" + source.get(id))
                .toList());
  }

  @OnBoth
  void aTruncationTakesTheRowsOfEarlierRunsAndARowThatComesBackIsWritten(Product product)
      throws IOException {
    open(product);
    db.execute(
        "CREATE TABLE copy (id varchar(9) PRIMARY KEY, n integer)",
        "INSERT INTO copy VALUES ('old', 0)");
    String first = event("c", "null", row("a", 1));
    String second = event("c", "null", row("b", 2));
    Files.write(
        folder.resolve("in.jsonl"),
        List.of(
            first,
            event("t", "null", "null"),
            first,
            second,
            event("d", row("b", 0), "null"),
            second,
            second));

    run(
        """
        source: {file: in.jsonl, envelope: debezium}
        steps: [{op: deduplicate, column: id}]
        targets: [{connection: db, table: copy, mode: upsert, keys: [id]}]
        """);

    assertThat(db.rows("SELECT id, n FROM copy ORDER BY id")).containsExactly("a|1", "b|2");

    Files.write(folder.resolve("in.jsonl"), List.of(event("t", "null", "null")));
    run(
        """
        source: {file: in.jsonl, envelope: debezium}
        targets: [{connection: db, table: copy, mode: upsert, keys: [id]}]
        """);
    assertThat(db.rows("SELECT id FROM copy")).isEmpty();
  }

  @OnBoth
  void aRowOfAFileThatStopsPassingIsDeleted(Product product) {
    open(product);

    load(
        "id,total\n1,1500\n2,2000\n1,500\n",
        "table: big, mode: upsert, keys: [id], when: total > 1000, filtered: delete");

    assertThat(db.rows("SELECT id FROM big")).containsExactly("2");
  }

  private static String row(String id, int n) {
    return "{\"id\":\"%s\",\"n\":%d}".formatted(id, n);
  }

  private static String event(String op, String before, String after) {
    return "{\"op\":\"%s\",\"before\":%s,\"after\":%s}".formatted(op, before, after);
  }
}
