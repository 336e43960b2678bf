package io.refinery.service.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.Topics;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredCommand;
import io.refinery.service.cluster.Cluster;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Asks the controller, in whichever instance it runs, and waits for its verdict. */
@Singleton
public final class ControllerClient implements AutoCloseable {
  /** The header that asks for a reply, and names it. */
  public static final String ID_HEADER = "refinery.request";

  static final ObjectMapper JSON = new ObjectMapper();

  /** Long enough for another instance to take over from a controller that was killed. */
  private static final Duration WAIT = Duration.ofSeconds(30);

  private final Cluster cluster;
  private final CatalogFollower follower;
  private final KafkaProducer<String, byte[]> producer;
  private final Map<String, CompletableFuture<String>> awaited = new ConcurrentHashMap<>();

  public ControllerClient(Cluster cluster, CatalogFollower follower) {
    this.cluster = cluster;
    this.follower = follower;
    producer = cluster.producer(Map.of());
    follower.onReply(
        reply -> {
          CompletableFuture<String> waiting = awaited.get(reply.getRequest());
          if (waiting != null) {
            waiting.complete(reply.getVerdict());
          }
        });
  }

  /** Puts a flow's text, or a tombstone, on the control topic, as any producer may. */
  public Verdict publish(String name, byte @Nullable [] text, Header... headers) {
    // Finds an outage before anything is queued that would take effect after the error.
    follower.fresh();
    return ask(new ProducerRecord<>(Topics.FLOWS, 0, name, text, List.of(headers)), "publish");
  }

  /** Has an action carried out after all that was published before now. */
  public Verdict command(String name, SpecificRecord action) {
    follower.fresh();
    Map<TopicPartition, String> partitions = cluster.partitions(Topics.FLOWS);
    Map<String, Long> after = new HashMap<>();
    cluster
        .ends(partitions.keySet(), IsolationLevel.READ_COMMITTED)
        .forEach((partition, end) -> after.put(partitions.get(partition), end));
    byte[] command = CatalogCodec.encode(new StoredCommand(name, after, action));
    return ask(
        new ProducerRecord<>(ControlTopics.COMMANDS.topic(), 0, name, command),
        action.getSchema().getName());
  }

  /** Writes a record that needs no verdict. */
  public void write(TopicPartition to, String key, byte[] value) {
    cluster.await(producer.send(new ProducerRecord<>(to.topic(), to.partition(), key, value)));
  }

  private Verdict ask(ProducerRecord<String, byte[]> request, String action) {
    String id = UUID.randomUUID().toString();
    request.headers().add(ID_HEADER, id.getBytes(UTF_8));
    request.headers().add(RequestAuthor.HEADER, RequestAuthor.sign().getBytes(UTF_8));
    RequestConditions.stamp(request.key(), action, request.headers());
    CompletableFuture<String> reply = new CompletableFuture<>();
    awaited.put(id, reply);
    try {
      cluster.await(producer.send(request));
      return JSON.readValue(reply.get(WAIT.toSeconds(), TimeUnit.SECONDS), Verdict.class);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unanswered(e);
    } catch (TimeoutException | ExecutionException | JsonProcessingException e) {
      throw unanswered(e);
    } finally {
      awaited.remove(id);
    }
  }

  private static UnavailableException unanswered(Exception cause) {
    return new UnavailableException(
        "the controller gave no verdict in time; the request is stored, and may still take effect",
        cause);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
