package io.refinery.system.harness;

import io.refinery.testing.TestTopics;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A record of a {@link Feed}, by its partition and its place there. A workload derives the whole
 * record from these, so that nothing has to be remembered of what was sent. One that is sent only
 * to be aborted has a negative place.
 */
public record RecordId(int part, int seq) {
  static final String HEADER = "id";

  /** Targets and rejects keep a record's headers. */
  public static RecordId of(ConsumerRecord<?, ?> record) {
    String id = TestTopics.header(record, HEADER);
    int slash = id.indexOf('/');
    return new RecordId(
        Integer.parseInt(id, 0, slash, 10), Integer.parseInt(id, slash + 1, id.length(), 10));
  }

  @Override
  public String toString() {
    return part + "/" + seq;
  }
}
