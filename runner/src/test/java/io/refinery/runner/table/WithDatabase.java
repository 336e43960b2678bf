package io.refinery.runner.table;

import static java.util.stream.Collectors.joining;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.JdbcConnection;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Counts;
import io.refinery.runner.FileRun;
import io.refinery.testing.DatabaseServer.Product;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs flows against a new database, which is the connection {@code db}, and also {@code other}.
 */
abstract class WithDatabase {
  @TempDir Path folder;
  TestDatabase db;
  final List<String> notes = new ArrayList<>();

  void open(Product product, String... statements) {
    db = TestDatabase.of(product);
    db.execute(statements);
  }

  String either(String postgreSql, String mariaDb) {
    return db.server().product() == Product.POSTGRESQL ? postgreSql : mariaDb;
  }

  JdbcConnection connection() {
    return new JdbcConnection("db", Access.WRITE, db.url());
  }

  String url() {
    return db.url();
  }

  Counts run(String flow) {
    Connections connections =
        Connections.in(
            Map.of(
                "REFINERY_CONNECTION_DB",
                url(),
                "REFINERY_CONNECTION_OTHER",
                db.url().replace("127.0.0.1", "localhost")
                    + "&allowMultiQueries=true&preferQueryMode=simple"));
    return new FileRun(
            Flow.parse("name: trial\n" + flow),
            folder.resolve("flow.yaml"),
            null,
            null,
            folder.resolve("rejects.jsonl"),
            Map.of(),
            connections)
        .execute(notes::add, note -> {})
        .counts();
  }

  /** Writes the text of a CSV or JSON Lines file to targets, each given by its other keys. */
  Counts load(String rows, String... targets) {
    String file = rows.startsWith("{") ? "in.jsonl" : "in.csv";
    try {
      Files.writeString(folder.resolve(file), rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return run(
        Stream.of(targets)
            .map(target -> "{connection: db, " + target + "}")
            .collect(joining(", ", "source: {file: " + file + "}\ntargets: [", "]")));
  }

  /** The rows of a source, as JSON. */
  List<String> read(String source) {
    run("source: {connection: db, " + source + "}\ntargets: [{file: out.jsonl}]");
    return lines("out.jsonl");
  }

  List<String> rejects() {
    return lines("rejects.jsonl");
  }

  List<String> tables() {
    return db.rows(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = "
            + either("current_schema()", "database()")
            + " ORDER BY 1");
  }

  List<String> lines(String file) {
    try {
      return Files.readAllLines(folder.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
