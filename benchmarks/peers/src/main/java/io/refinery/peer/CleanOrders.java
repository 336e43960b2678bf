package io.refinery.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;

/** The flow by hand. It uses Jackson's tree, so that unknown fields pass as they do in Refinery. */
final class CleanOrders extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
  static final String OUT = "out";
  static final String REJECTS = "rejects";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Set<String> products;

  CleanOrders(Set<String> products) {
    this.products = products;
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    try {
      clean(record, JSON.readValue(record.value(), ObjectNode.class));
    } catch (IOException | NumberFormatException e) {
      reject(record, e.toString());
    }
  }

  private void clean(Record<byte[], byte[]> record, ObjectNode order) throws IOException {
    long quantity = Long.parseLong(order.path("qty").asText());
    BigDecimal price =
        new BigDecimal(order.path("price").asText().replace(" ", "").replace(',', '.'));
    if (order.path("status").asText().equals("CANCELLED")) {
      return;
    }
    if (!products.contains(order.path("product").asText().toLowerCase(Locale.ROOT))) {
      reject(record, "unknown product");
      return;
    }
    order.put("customer", order.path("customer").asText("unknown").strip());
    order.put("country", order.path("country").asText().toUpperCase(Locale.ROOT));
    order.put("qty", quantity);
    order.put("price", price);
    order.put("total", price.multiply(BigDecimal.valueOf(quantity)));
    order.remove("session");
    context().forward(record.withValue(JSON.writeValueAsBytes(order)), OUT);
  }

  private void reject(Record<byte[], byte[]> record, String reason) {
    record.headers().add("reason", reason.getBytes(UTF_8));
    context().forward(record, REJECTS);
  }
}
