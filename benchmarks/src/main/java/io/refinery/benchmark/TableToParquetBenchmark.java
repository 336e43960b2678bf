package io.refinery.benchmark;

import io.refinery.service.process.Folders;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Refines a large PostgreSQL table to Parquet in a small heap, and checks the result. */
@Command(name = "benchmarks/table-to-parquet", showDefaultValues = true)
public final class TableToParquetBenchmark implements Callable<Integer> {
  private static final String TABLE =
      """
      CREATE UNLOGGED TABLE orders AS SELECT
        n AS id,
        CASE WHEN mod(n, 33) > 0 THEN ' ' || md5(mod(n, 100003)::text) || ' ' END AS customer,
        'P' || mod(n * 7, 10000) AS product,
        (1 + mod(n, 9))::int AS qty,
        (mod(n * 7919, 100000) / 100.0)::numeric(9, 2) AS price,
        CASE WHEN mod(n, 20) = 0 THEN 'CANCELLED' ELSE 'PAID' END AS status,
        timestamptz '2026-01-01 00:00Z' + n * interval '1.000001 s' AS ordered
      FROM generate_series(1, %s::bigint) n""";
  private static final String EXPECTED =
      "SELECT count(*), sum(qty * price) FROM orders WHERE status <> 'CANCELLED'";
  private static final String REFINE =
      """
      name: table-to-parquet
      source: {connection: shop, table: orders}
      steps:
        - {op: trim, column: customer}
        - {op: filter, drop: "status == 'CANCELLED'"}
        - {op: formula, column: total, expression: qty * price}
      targets:
        - {file: orders.parquet}
      """;
  private static final String ADD_UP =
      """
      name: add-up
      source: {file: orders.parquet}
      steps:
        - {op: aggregate, values: {orders: count(*), revenue: sum(total)}}
      targets:
        - {file: sums.csv, header: false}
      """;

  @Option(names = "--rows", description = "The rows of the table.")
  private int rows = 5_000_000;

  @Option(names = "--heap", description = "The most heap that Refinery may use.")
  private String heap = "512m";

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new TableToParquetBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!DatabaseServer.Product.POSTGRESQL.isInstalled()) {
      System.err.println("install Debian's package postgresql");
      return 2;
    }
    TestDatabase database = TestDatabase.postgreSql();
    System.err.printf("Making a table of %,d orders…%n", rows);
    database.execute(TABLE.formatted(rows));
    String expected = database.rows(EXPECTED).get(0).replace('|', ',');
    Path folder = Files.createTempDirectory(Path.of("benchmarks/target").toAbsolutePath(), "table");
    try {
      Launcher refinery =
          new Launcher(folder, heap, Map.of("REFINERY_CONNECTION_SHOP", database.url()));
      // Any build that is due happens here, outside the timing.
      refinery.run("--version");
      Path flow = Files.writeString(folder.resolve("refine.yaml"), REFINE);
      long start = System.nanoTime();
      refinery.run("run", flow.toString());
      double seconds = (System.nanoTime() - start) / 1e9;
      refinery.run("run", Files.writeString(folder.resolve("add-up.yaml"), ADD_UP).toString());
      String found = Files.readString(folder.resolve("sums.csv")).strip();
      System.out.printf(
          Locale.ROOT,
          "%,d rows in %.1f s, heap %s; count and sum: %s in the file, %s in the database%n",
          rows,
          seconds,
          heap,
          found,
          expected);
      return found.equals(expected) ? 0 : 1;
    } finally {
      Folders.delete(folder);
    }
  }
}
