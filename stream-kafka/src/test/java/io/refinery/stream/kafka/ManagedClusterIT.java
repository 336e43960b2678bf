package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.record;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.local.broker.LocalBroker;
import io.refinery.testing.ManagedPolicy.Platform;
import io.refinery.testing.TestTopics;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has a broker of its own, with the topic policy of Confluent Cloud. */
class ManagedClusterIT extends OneFlow {
  private static final int MIB = 1024 * 1024;

  @TempDir static Path brokerFolder;
  private static LocalBroker broker;
  private static TestTopics onOwnBroker;

  @BeforeAll
  static void startBroker() {
    broker = LocalBroker.start(brokerFolder, 0, Platform.CONFLUENT_CLOUD::addTo);
    onOwnBroker = new TestTopics(broker.bootstrap());
  }

  @AfterAll
  static void stopBroker() {
    onOwnBroker.close();
    broker.close();
  }

  @Override
  TestTopics topics() {
    return onOwnBroker;
  }

  @Test
  void runsWithTheSizesThatAreGrantedAndRejectsWhatTheyCannotHold() {
    topics.create(in, 2, Map.of("max.message.bytes", String.valueOf(8 * MIB)));
    topics.send(
        List.of(
            record(in, 0, null, null, "{'id':1,'noise':'" + noise(8 * MIB - 8_192) + "'}"),
            record(in, 0, null, null, "{'id':2,'noise':'" + noise(5 * MIB) + "'}"),
            record(in, 1, null, null, "{'id':2}")));

    publish("{op: deduplicate, column: id, within: 1h}");

    awaitCounts(1, 1, 1);
    assertThat(openRejects(1).toString()).contains("the limit is " + 6 * MIB);
    assertThat(topics.find(own.state()).settings())
        .containsEntry("cleanup.policy", "compact")
        .containsEntry("segment.bytes", String.valueOf(50 * MIB))
        .containsEntry("max.message.bytes", String.valueOf(8 * MIB));
    assertThat(topics.find(own.shuffle()).settings()).containsEntry("retention.ms", "-1");
  }

  /** Text that no compression shortens much. */
  private static String noise(int length) {
    byte[] bytes = new byte[length / 4 * 3];
    new Random(length).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }
}
