package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.header;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refinery.contracts.report.FlowState;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.stream.format.JsonRecords;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An edit that one instance has heard of, and the other has not. */
class TwoInstancesIT extends OneFlow {
  @TempDir Path otherFolder;

  @Test
  void namesTheInstanceThatIsBehindAndLetsNoneThatJoinsLaterUseTheOldVersion() {
    topics.create(in, 2);
    publish("");
    Deployment old = new Deployment(own, List.copyOf(versions), false);
    try (FlowStreams other = otherInstance()) {
      other.deploy(old);
      eventually().until(() -> cluster.members(own.application()).size() == 2);

      publish("{op: mask, column: email}");
      String id = StateFolder.open(otherFolder).instanceId();
      eventually().untilAsserted(() -> assertThat(streams.behind(name, 2)).contains(id));
    }
    cluster.removeMember(own.application(), StateFolder.open(otherFolder).memberId());
    eventually().until(() -> streams.behind(name, 2) == null);

    stopInstance();
    cluster.removeMember(own.application(), StateFolder.open(folder).memberId());
    topics.send(in, 0, null, "{'email':'ann@example.org'}");
    try (FlowStreams late = otherInstance()) {
      late.deploy(old);
      eventually()
          .untilAsserted(
              () -> assertThat(late.report(name).reason()).contains("version 2 has not reached"));
      assertThat(late.report(name).state()).isEqualTo(FlowState.WAITING);

      late.deploy(new Deployment(own, List.copyOf(versions), false));
      assertThat(header(topics.read(out, 1).get(0), "refinery.version")).isEqualTo("2");
    }
    startInstance();
  }

  private FlowStreams otherInstance() {
    return new KafkaFlowStreams(
        new KafkaAccess(topics.settings),
        otherFolder,
        dataset -> null,
        new SimpleMeterRegistry(),
        new JsonRecords());
  }
}
