package io.refinery.stream.kafka.ledger;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.cluster.Topic;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.ledger.LedgerFormat;
import io.refinery.stream.ledger.Positions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Follows a flow's committed positions in the ledger's changelog, for one thread at a time. */
public final class LedgerReader {
  private static final int FIRST_LOOK_BACK = 16;

  private final TopicReader reader;
  private final Map<TopicPartition, Long> readUpTo = new HashMap<>();
  private final Map<TopicPartition, StoredPosition> latest = new HashMap<>();

  public LedgerReader(TopicReader reader) {
    this.reader = reader;
  }

  /** Those of this moment, or null if the ledger's topic is missing. */
  public @Nullable Positions read(Cluster cluster, String ledger) {
    Topic topic = cluster.find(ledger);
    return topic == null
        ? null
        : read(topic, cluster.offsets(topic.allPartitions(), OffsetSpec.latest()));
  }

  public Positions read(Topic ledger, Map<TopicPartition, Long> ends) {
    List<StoredPosition> positions = new ArrayList<>();
    for (TopicPartition partition : ledger.allPartitions()) {
      catchUp(partition, requireNonNull(ends.get(partition)));
      positions.add(latest.getOrDefault(partition, LedgerFormat.BEGINNING));
    }
    return new Positions(positions);
  }

  /** A position ends each transaction, so looking back from the end passes over the rejects. */
  private void catchUp(TopicPartition partition, long end) {
    long known = readUpTo.getOrDefault(partition, 0L);
    List<byte[]> found = new ArrayList<>();
    for (long to = end, span = FIRST_LOOK_BACK; found.isEmpty() && to > known; span *= 8) {
      long from = Math.max(known, to - span);
      reader.read(
          partition,
          from,
          to,
          record -> {
            if (LedgerFormat.isPosition(record.key())) {
              found.add(record.value());
            }
            return true;
          });
      to = from;
    }
    if (!found.isEmpty()) {
      latest.put(partition, LedgerFormat.POSITIONS.decode(found.get(found.size() - 1)));
    }
    readUpTo.put(partition, Math.max(known, end));
  }
}
