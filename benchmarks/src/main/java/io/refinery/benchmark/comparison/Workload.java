package io.refinery.benchmark.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.local.orders.Order;
import io.refinery.local.orders.Order.RecordResult;
import io.refinery.local.orders.Orders;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Orders in a folder that later runs use again, and what must come of them. */
public record Workload(Path folder, Expected expected) {
  public static final Path FLOW = Path.of("benchmarks/flow.yaml");
  public static final int PRODUCTS = 10_000;

  static final int WINDOW_SECONDS = 10;

  private static final int ORDERS_A_SECOND = 100;
  private static final Instant FIRST = Instant.parse("2026-01-01T00:00:00Z");
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * The right results.
   *
   * @param closed the part of {@code out} that is in windows which a later order has closed
   * @param copied the orders, and their bytes
   */
  record Expected(long filtered, long rejected, Tally out, Tally closed, Tally copied) {}

  public static List<String> products(int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> String.format(Locale.ROOT, "Item %05d", n))
        .toList();
  }

  static Workload of(long orders, int products) throws IOException {
    Path folder =
        Path.of("benchmarks/target/inputs", "orders-" + orders + "-" + products).toAbsolutePath();
    // It is written last, so an interrupted run leaves no cache.
    File answer = folder.resolve("expected.json").toFile();
    if (!answer.exists()) {
      System.err.printf("Making %,d orders of %,d products…%n", orders, products);
      JSON.writeValue(
          answer, generate(Files.createDirectories(folder), orders, products(products)));
    }
    return new Workload(folder, JSON.readValue(answer, Expected.class));
  }

  long orders() {
    return expected.copied().orders();
  }

  String name() {
    return folder.getFileName().toString();
  }

  Path productsFile() {
    return folder.resolve("products.csv");
  }

  /** The orders as JSON. */
  @SuppressWarnings("StreamResourceLeak") // Callers close it.
  Stream<String> lines() throws IOException {
    return Files.lines(folder.resolve("orders.jsonl"));
  }

  Path csv() throws IOException {
    Path file = folder.resolve("orders.csv");
    if (!Files.exists(file)) {
      Path draft = folder.resolve("draft.csv");
      try (Writer out = Files.newBufferedWriter(draft);
          Stream<String> lines = lines()) {
        out.write("id,at,customer,country,product,qty,price,status,channel,session\n");
        for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
          StringJoiner cells = new StringJoiner(",", "", "\n");
          for (JsonNode field : JSON.readTree(each.next())) {
            String cell = field.asText("");
            cells.add(cell.contains(",") ? '"' + cell + '"' : cell);
          }
          out.write(cells.toString());
        }
      }
      Files.move(draft, file);
    }
    return file;
  }

  private static Expected generate(Path folder, long count, List<String> products)
      throws IOException {
    Files.writeString(
        folder.resolve("products.csv"), "product\n" + String.join("\n", products) + "\n");
    Orders orders = new Orders(products, 1);
    Tally out = Tally.NONE;
    Tally closed = Tally.NONE;
    long openWindow = 0;
    long filtered = 0;
    long bytes = 0;
    try (Writer lines = Files.newBufferedWriter(folder.resolve("orders.jsonl"))) {
      for (long id = 1; id <= count; id++) {
        Order order = orders.next(id, FIRST.plusMillis(id * 1000 / ORDERS_A_SECOND));
        lines.append(order.json()).append('\n');
        bytes += order.json().getBytes(UTF_8).length;
        filtered += order.result() == RecordResult.FILTERED ? 1 : 0;
        if (order.result() == RecordResult.OUT) {
          long window = id / ORDERS_A_SECOND / WINDOW_SECONDS;
          closed = window > openWindow ? out : closed;
          openWindow = window;
          out = out.plus(Tally.ofCents(1, order.totalCents()));
        }
      }
    }
    return new Expected(
        filtered,
        count - filtered - out.orders(),
        out,
        closed,
        new Tally(count, BigDecimal.valueOf(bytes)));
  }
}
