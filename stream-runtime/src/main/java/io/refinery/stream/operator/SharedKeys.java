package io.refinery.stream.operator;

import io.refinery.engine.plan.Reject;
import io.refinery.stream.exchange.RowResult;
import io.refinery.stream.record.OutputRecord;
import io.refinery.stream.record.TopicConstraints;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps the rows of one record from replacing each other in a compacted topic. No check of the flow
 * can rule that out, since a script or a dataset decides how many there are.
 */
final class SharedKeys {
  private SharedKeys() {}

  /** Rejects each row that would take an earlier one's key. */
  static void reject(List<RowResult> ofOneRecord, List<TopicConstraints> targets) {
    for (TopicConstraints target : targets) {
      if (target.compacted() && target.placement() != TopicConstraints.Placement.BY_SOURCE) {
        reject(ofOneRecord, target.topic());
      }
    }
  }

  private static void reject(List<RowResult> results, String topic) {
    Set<ByteBuffer> taken = new HashSet<>();
    results.replaceAll(
        result ->
            result instanceof RowResult.Refined row && !takesItsKey(row, topic, taken)
                ? RowResult.rejected(
                    Reject.TARGET,
                    "the record makes several rows with one key, of which the compacted topic "
                        + topic
                        + " would keep only the last")
                : result);
  }

  private static boolean takesItsKey(RowResult.Refined row, String topic, Set<ByteBuffer> taken) {
    for (OutputRecord each : row.outputs()) {
      if (each.topic().equals(topic) && each.key() != null && each.value() != null) {
        return taken.add(ByteBuffer.wrap(each.key()));
      }
    }
    return true;
  }
}
