package io.refinery.local.orders;

import io.refinery.local.KafkaVariables;
import io.refinery.local.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.StringSerializer;

/** The demo's live stream: twenty orders a second, a few of them sent twice. */
public final class OrderFeed implements AutoCloseable {
  private static final long PAUSE_MILLIS = 50;
  private static final int ONE_REPEAT_IN = 40;
  private static final int PARTITIONS = 2;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final KafkaProducer<String, String> producer;
  private final String topic;
  private final Orders orders;

  /** Starts from the clock, which outruns the feed, so no two runs share an id. */
  private long nextId = System.currentTimeMillis();

  private OrderFeed(Map<String, Object> cluster, String topic, List<String> products) {
    this.producer = new KafkaProducer<>(cluster, new StringSerializer(), new StringSerializer());
    this.topic = topic;
    this.orders = new Orders(products, nextId);
  }

  /** The arguments are the brokers, the topic, and a CSV file whose first column names products. */
  public static void main(String[] arguments) {
    ServerProcess.run(() -> start(arguments[0], arguments[1], Path.of(arguments[2])));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  private static OrderFeed start(String bootstrap, String topic, Path catalogue)
      throws IOException, InterruptedException, ExecutionException {
    Map<String, Object> cluster = Map.copyOf(KafkaVariables.clientSettings(bootstrap));
    try (Admin admin = Admin.create(cluster)) {
      NewTopic wanted = new NewTopic(topic, Optional.of(PARTITIONS), Optional.empty());
      admin.createTopics(List.of(wanted)).all().get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        throw e;
      }
    }
    List<String> products =
        Files.readAllLines(catalogue).stream().skip(1).map(row -> row.split(",", 2)[0]).toList();
    OrderFeed feed = new OrderFeed(cluster, topic, products);
    feed.timer.scheduleWithFixedDelay(feed::sendOne, 0, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    return feed;
  }

  @Override
  public void close() {
    timer.shutdown();
    producer.close(Duration.ofSeconds(1));
  }

  private void sendOne() {
    Order order = orders.next(nextId++, Instant.now());
    int copies = order.id() % ONE_REPEAT_IN == 0 ? 2 : 1;
    try {
      for (int copy = 0; copy < copies; copy++) {
        producer.send(new ProducerRecord<>(topic, String.valueOf(order.id()), order.json())).get();
      }
    } catch (ExecutionException e) {
      System.err.println("order " + order.id() + " was not sent: " + e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
