package io.refinery.benchmark;

import io.refinery.local.orders.Order;
import io.refinery.local.orders.Order.Fate;
import io.refinery.local.orders.Orders;
import io.refinery.testing.Cluster;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The orders on the source topic, and what must come of them. */
record Workload(
    long orders, long out, long filtered, long rejected, BigDecimal total, long characters) {
  static final String TOPIC = "orders";
  static final List<String> PRODUCTS =
      IntStream.range(0, 10_000).mapToObj(n -> String.format(Locale.ROOT, "Item %05d", n)).toList();

  private static final Instant FIRST = Instant.parse("2026-01-01T00:00:00Z");

  static Workload produce(Cluster cluster, String topic, long count) {
    Orders orders = new Orders(PRODUCTS, 1);
    Map<Fate, Long> fates = new EnumMap<>(Fate.class);
    long cents = 0;
    long characters = 0;
    try (KafkaProducer<String, String> producer = cluster.producer()) {
      for (long id = 1; id <= count; id++) {
        Order order = orders.next(id, FIRST.plusMillis(10 * id));
        send(producer, topic, order);
        fates.merge(order.fate(), 1L, Long::sum);
        cents += order.fate() == Fate.OUT ? order.totalCents() : 0;
        characters += order.json().length();
      }
    }
    return new Workload(
        count,
        fates.getOrDefault(Fate.OUT, 0L),
        fates.getOrDefault(Fate.FILTERED, 0L),
        fates.getOrDefault(Fate.REJECTED, 0L),
        BigDecimal.valueOf(cents, 2),
        characters);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost order fails every round's check.
  private static void send(KafkaProducer<String, String> producer, String topic, Order order) {
    producer.send(new ProducerRecord<>(topic, String.valueOf(order.id()), order.json()));
  }
}
