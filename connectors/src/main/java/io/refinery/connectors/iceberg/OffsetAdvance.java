package io.refinery.connectors.iceberg;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.value.Json;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.SnapshotUpdate;

/**
 * How far one commit takes a sink, by partition of its topics. The snapshot notes it, and so does a
 * property of the table, in the same commit, as that outlives snapshots that expire.
 *
 * @param from what the table held when these records began; a partition may have had nothing
 * @param to the next offsets of the partitions that have moved
 */
public record OffsetAdvance(String sink, Map<String, Long> from, Map<String, Long> to) {
  private static final String OFFSETS = "refinery.offsets";

  /** Another task has written one of the partitions meanwhile, so nothing was committed. */
  public static final class OvertakenException extends DataFailure {
    private OvertakenException(String partition) {
      super("another task has written " + partition);
    }
  }

  static Map<String, Long> stored(Map<String, String> properties, String sink) {
    Map<String, Long> offsets = new TreeMap<>();
    String property = OFFSETS + "." + sink;
    if (!(Json.parse(properties.getOrDefault(property, "{}")) instanceof Map<?, ?> written)
        || !written.values().stream().allMatch(Long.class::isInstance)) {
      throw new DataRefusal(
          "the table's property " + property + " no longer holds offsets; put it back as it was");
    }
    written.forEach((partition, offset) -> offsets.put((String) partition, (Long) offset));
    return offsets;
  }

  /** The properties to set on a table that has these, unless it is no longer where this began. */
  Map<String, String> after(Map<String, String> properties) {
    Map<String, Long> offsets = stored(properties, sink);
    for (String partition : to.keySet()) {
      if (!Objects.equals(offsets.get(partition), from.get(partition))) {
        throw new OvertakenException(partition);
      }
    }
    offsets.putAll(to);
    return Map.of(OFFSETS + "." + sink, Json.write(offsets));
  }

  void noteIn(SnapshotUpdate<?> snapshot) {
    snapshot.set("refinery.sink", sink);
    snapshot.set(OFFSETS, Json.write(new TreeMap<>(to)));
  }
}
