package io.refinery.stream.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.stored.stream.StoredReason;
import io.refinery.stream.ledger.Ledger;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RejectsByOriginTest {
  @Test
  void findsEveryEarlierRejectOfARecordThroughRestartsAndRewinds() {
    Random random = new Random(3);
    MemoryStore store = new MemoryStore();
    Ledger ledger = new Ledger(store);
    Map<String, List<Long>> expected = new HashMap<>();
    long offset = 0;
    for (long row = 1; row <= 5_000; row++) {
      ledger = random.nextInt(400) == 0 ? new Ledger(store) : ledger;
      offset = Math.max(0, offset + (random.nextInt(200) == 0 ? -90 : random.nextInt(3)));
      String topic = random.nextInt(4) == 0 ? "a" : "b";
      SourceRecord record = new SourceRecord(topic, 0, offset, row, 1, null, null, List.of(), 0);
      List<Long> earlier = expected.computeIfAbsent(record.origin(), first -> new ArrayList<>());

      assertThat(ledger.earlierRejectsOf(record))
          .extracting(reject -> reject.getSource().getRow())
          .isEqualTo(earlier);

      ledger.rowRejected(record, 1, new StoredReason("step", null, "why", null));
      ledger.recordEnded(record);
      earlier.add(row);
    }
  }
}
