package io.refinery.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.benchmark.comparison.Workload;
import io.refinery.local.orders.Orders;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;

/**
 * A file of orders in which every tenth row repeats one from long before.
 *
 * @param checksum the sum of the different lines' hashes, which their order does not change
 */
record OrdersFile(long different, long checksum) {
  private static final Comparator<JsonNode> ORDER =
      Comparator.comparing((JsonNode order) -> order.get("country").asText())
          .thenComparing(order -> order.get("session").asText(), Comparator.reverseOrder());

  static OrdersFile write(Path file, int rows) throws IOException {
    Orders orders = new Orders(Workload.products(Workload.PRODUCTS), 1);
    Orders again = new Orders(Workload.products(Workload.PRODUCTS), 1);
    long different = 0;
    long checksum = 0;
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int row = 1; row <= rows; row++) {
        boolean repeats = row % 10 == 0;
        long id = repeats ? row / 10 : ++different;
        String line = (repeats ? again : orders).next(id, Instant.ofEpochSecond(id)).json();
        checksum += repeats ? 0 : line.hashCode();
        out.append(line).append('\n');
      }
    }
    return new OrdersFile(different, checksum);
  }

  /** Fails unless the file has each of these orders once, unchanged and in order. */
  void checkSorted(Path file) throws IOException {
    ObjectMapper json = new ObjectMapper();
    long count = 0;
    long sum = 0;
    JsonNode last = null;
    try (BufferedReader in = Files.newBufferedReader(file)) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        JsonNode order = json.readTree(line);
        count++;
        sum += line.hashCode();
        if (last != null && ORDER.compare(last, order) > 0) {
          throw new IllegalStateException("row " + count + " of " + file + " is out of order");
        }
        last = order;
      }
    }
    OrdersFile found = new OrdersFile(count, sum);
    if (!found.equals(this)) {
      throw new IllegalStateException(file + " holds " + found + ", not " + this);
    }
  }
}
