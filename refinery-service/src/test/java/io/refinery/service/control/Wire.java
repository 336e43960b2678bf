package io.refinery.service.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.Topics;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.KafkaAccess;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Kafka as any client sees it. */
record Wire(String bootstrap) {
  void create(String topic, int partitions) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrap))) {
      admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    }
  }

  void send(List<ProducerRecord<String, byte[]>> records) {
    try (Cluster cluster = cluster();
        KafkaProducer<String, byte[]> producer = cluster.producer(Map.of())) {
      records.stream().map(producer::send).toList().forEach(cluster::await);
    }
  }

  void send(String topic, String key, String value) {
    send(List.of(new ProducerRecord<>(topic, key, value == null ? null : value.getBytes(UTF_8))));
  }

  /** The committed records of a topic's first partition. */
  List<ConsumerRecord<byte[], byte[]>> read(String topic) {
    List<TopicPartition> first = List.of(new TopicPartition(topic, 0));
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (Cluster cluster = cluster();
        KafkaConsumer<byte[], byte[]> consumer =
            cluster.consumer(Map.of("fetch.max.wait.ms", 10))) {
      long end = cluster.ends(first, IsolationLevel.READ_COMMITTED).get(first.get(0));
      consumer.assign(first);
      while (consumer.position(first.get(0)) < end) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }

  /** What the status topic says under a name, oldest first. */
  List<JsonNode> statuses(String name) throws IOException {
    List<JsonNode> found = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : read(Topics.FLOW_STATUS)) {
      if (new String(record.key(), UTF_8).equals(name)) {
        found.add(new ObjectMapper().readTree(record.value()));
      }
    }
    return found;
  }

  Cluster cluster() {
    return new Cluster(new KafkaAccess(Map.of("bootstrap.servers", bootstrap)));
  }
}
