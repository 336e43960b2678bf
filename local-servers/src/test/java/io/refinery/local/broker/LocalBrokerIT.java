package io.refinery.local.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalBrokerIT {
  @Test
  void keepsAnOldRecordCommittedToANewTopicAcrossARestartOnOtherPorts(@TempDir Path folder)
      throws Exception {
    Path data = folder.resolve("new folder");
    try (LocalBroker broker = LocalBroker.start(data, 0);
        var producer =
            new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.bootstrap(), "transactional.id", "writer"),
                new StringSerializer(),
                new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("orders", null, 1_000L, "key", "from 1970")).get();
      producer.commitTransaction();
    }

    try (LocalBroker broker = LocalBroker.start(data, 0);
        Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()));
        var consumer =
            new KafkaConsumer<>(
                Map.of(
                    "bootstrap.servers", broker.bootstrap(),
                    "group.id", "reader",
                    "isolation.level", "read_committed",
                    "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer())) {
      consumer.subscribe(List.of("orders"));
      assertThat(consumer.poll(Duration.ofSeconds(60)))
          .extracting(ConsumerRecord::value)
          .containsExactly("from 1970");

      ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "orders");
      Config config = admin.describeConfigs(List.of(topic)).all().get().get(topic);
      assertThat(config.get("retention.ms").value()).isEqualTo("-1");
    }
  }
}
