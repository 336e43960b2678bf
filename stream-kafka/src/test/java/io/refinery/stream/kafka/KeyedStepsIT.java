package io.refinery.stream.kafka;

import static io.refinery.testing.TestTopics.eventually;
import static io.refinery.testing.TestTopics.json;
import static io.refinery.testing.TestTopics.record;
import static io.refinery.testing.TestTopics.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class KeyedStepsIT extends OneFlow {
  private static final String BY_ID = "{op: deduplicate, id: once, column: id, within: 1h}";

  @Test
  void keepsEachPartitionsOrderThroughTwoKeyedStepsAndPurgesTheShuffle() {
    topics.create(in, 3);
    Random random = new Random(7);
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int partition = 0; partition < 3; partition++) {
      Set<String> ids = new HashSet<>();
      Set<String> tags = new HashSet<>();
      for (int n = 0; n < 1000; n++) {
        String id =
            random.nextInt(10) == 0 ? "null" : "'" + partition + "-" + random.nextInt(900) + "'";
        String tag = "'" + partition + "-" + random.nextInt(900) + "'";
        String value =
            random.nextInt(20) == 0 ? null : "{'id':%s,'tag':%s,'n':%d.0}".formatted(id, tag, n);
        records.add(record(in, partition, null, value == null ? "gone" : "same", value));
        if (value == null || ((id.equals("null") || ids.add(id)) && tags.add(tag))) {
          expected.add(value);
        }
      }
    }
    topics.send(records);

    publish(BY_ID + ", {op: deduplicate, column: tag, within: 1h}");

    awaitCounts(expected.size(), records.size() - expected.size(), 0);
    assertThat(topics.values(out, expected.size())).isEqualTo(expected);
    topics.read(own.shuffle(), 0);
  }

  @Test
  void keepsStateAcrossEditsUnlessItsMeaningChanges() {
    topics.create(in, 2);
    topics.send(in, 0, null, "{'id':'a'}");
    publish(BY_ID);
    awaitCounts(1, 0, 0);

    editAndSend("{op: trim, column: id}, " + BY_ID.replace("1h", "2h"), "{'id':' a '}");
    awaitCounts(1, 1, 0);
    editAndSend(BY_ID.replace("within", "ignore_case: true, within"), "{'id':'a'}");
    awaitCounts(2, 1, 0);
  }

  @Test
  void countsARecordOnceHoweverManyRowsItMakesAroundTheShuffle() {
    topics.create(in, 3);
    topics.send(in, 1, null, "{'id':[1,2,3],'n':['1','2']}");
    topics.send(in, 1, null, "{'id':[1,2],'n':['1']}");
    topics.send(in, 1, null, "{'id':[3,4],'n':['x','5','y']}");
    topics.send(in, 1, null, "{'id':[5,1],'n':['6']}");

    publish(
        "{op: explode, column: id}, "
            + BY_ID
            + ", {op: explode, column: n}, {op: convert, column: n, to: integer}");

    awaitCounts(2, 1, 1);
    assertThat(topics.values(out, 8))
        .map(value -> value.replaceAll("\\D", ""))
        .containsExactly("11", "12", "21", "22", "31", "32", "45", "56");
    assertThat(text(topics.read(own.rejects(), 1).get(0).value()))
        .isEqualTo(json("{'id':[3,4],'n':['x','5','y']}"));
  }

  private void editAndSend(String steps, String value) {
    publish(steps);
    eventually()
        .until(() -> meters.get("refinery.flow.version").gauge().value() == versions.size());
    topics.send(in, 1, null, value);
  }
}
