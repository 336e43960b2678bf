package io.refinery.service.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.FlowState;
import io.refinery.testing.TestTopics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FollowedDatasetIT extends WholeServer {
  private final String codes = name + ".codes";

  @BeforeEach
  void follow() {
    topics.create(in, 2);
    topics.create(codes, 2);
    topics.send(codes, 0, "0", "{'code':0}");
    control.feeds().load(name, null, "{topic: " + codes + "}", true);
    publish("{op: validate, column: code, dataset: " + name + "}");
  }

  @Test
  void recordSeesEveryRowThatCameBeforeIt() {
    send("{'code':0}");
    awaitCounts(1, 0, 0);

    for (int code = 1; code <= 300; code++) {
      topics.send(codes, code % 2, "" + code, "{'code':" + code + "}");
      topics.send(in, code / 2 % 2, "k", "{'code':" + code + "}");
    }
    awaitCounts(301, 0, 0);

    topics.send(codes, 0, "0", null);
    send("{'code':0}");
    awaitCounts(301, 0, 1);
  }

  @Test
  void recordsWaitAndSayWhyWhileTheDatasetCannotFollow() {
    topics.send(codes, 0, "bad", "{oops");
    topics.send(codes, 0, "1", "{'code':1}");
    send("{'code':1}");

    TestTopics.eventually()
        .untilAsserted(
            () ->
                assertThat(control.flows().status(name).error())
                    .contains("is behind its topic", codes + "/0/1"));
    assertThat(control.flows().status(name).state()).isEqualTo(FlowState.WAITING);

    topics.send(codes, 0, "bad", null);
    awaitCounts(1, 0, 0);
    topics.deleteTopic(codes);
    send("{'code':1}");
    awaitCounts(2, 0, 0);
  }
}
