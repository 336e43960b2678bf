package io.refinery.service.stream.task;

import io.refinery.engine.plan.Reject;
import io.refinery.service.stream.topic.Admission;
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
  static void reject(List<Fate> ofOneRecord, List<Admission> targets) {
    for (Admission target : targets) {
      if (target.compacted() && target.placement() != Admission.Placement.BY_SOURCE) {
        reject(ofOneRecord, target.topic());
      }
    }
  }

  private static void reject(List<Fate> fates, String topic) {
    Set<ByteBuffer> taken = new HashSet<>();
    fates.replaceAll(
        fate ->
            fate instanceof Fate.Refined row && !takesItsKey(row, topic, taken)
                ? Fate.rejected(
                    Reject.TARGET,
                    "the record makes several rows with one key, of which the compacted topic "
                        + topic
                        + " would keep only the last")
                : fate);
  }

  private static boolean takesItsKey(Fate.Refined row, String topic, Set<ByteBuffer> taken) {
    for (Outgoing each : row.outputs()) {
      if (each.topic().equals(topic) && each.key() != null && each.value() != null) {
        return taken.add(ByteBuffer.wrap(each.key()));
      }
    }
    return true;
  }
}
