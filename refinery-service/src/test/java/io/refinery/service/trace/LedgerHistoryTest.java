package io.refinery.service.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.stored.stream.StoredPosition;
import io.refinery.stream.ledger.LedgerFormat;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LedgerHistoryTest {
  private static final long NOW = 1_000;
  private final LedgerHistory history = new LedgerHistory(new Position("in", 0, 5), "id");

  @Test
  void takeoversStillGiveTheVersionOnceCompactionHasTakenThePositions() {
    takeover(1, at(0, 0, 0), 10);
    takeover(2, at(1, 5, 5), 20);
    takeover(3, at(2, 9, 9), 30);
    position(at(3, 50, 50), 900);

    assertThat(reading()).containsExactly(2L, 2L, 20L, 30L);
  }

  @Test
  void aRecentRecordHasTheTimeOfItsCommit() {
    takeover(1, at(0, 0, 0), 10);
    position(at(1, 5, 5), 20);
    position(at(1, 8, 8), 700);

    assertThat(reading()).containsExactly(1L, 1L, 700L, 700L);
    assertThat(history.rows()).containsExactly(6L, 8L);
  }

  @Test
  void aLedgerWithoutTakeoversLeavesEveryVersionOpen() {
    position(at(3, 50, 50), 900);

    assertThat(reading()).containsExactly(1L, 3L, 0L, 900L);
    assertThat(history.reading(NOW).mayHaveWritten()).isTrue();
  }

  @Test
  void aRecordThatFailedItsFlowIsPendingAndThenOfTheVersionThatTookIt() {
    takeover(1, at(0, 0, 0), 10);
    position(at(1, 8, 5), 20);
    assertThat(history.pending()).isEqualTo(3);

    takeover(2, at(1, 5, 5), 600);
    position(at(2, 8, 8), 601);

    assertThat(history.pending()).isZero();
    assertThat(reading()).containsExactly(2L, 2L, 600L, 601L);
  }

  @Test
  void aRecordThatIsStillAheadHasNoReading() {
    takeover(1, at(0, 0, 0), 10);
    position(at(1, 5, 5), 20);

    assertThat(history.reading(NOW)).isNull();
  }

  private List<Long> reading() {
    Period period = history.reading(NOW);
    return List.of(
        (long) period.firstVersion(), (long) period.lastVersion(), period.from(), period.to());
  }

  private static byte[] at(int version, long next, long ended) {
    return LedgerFormat.POSITIONS.encode(
        StoredPosition.newBuilder(LedgerFormat.BEGINNING)
            .setVersion(version)
            .setOffsets(Map.of("id", next))
            .setRead(next)
            .setFiltered(ended)
            .build());
  }

  private void position(byte[] position, long time) {
    history.add(new byte[] {'p'}, position, time);
  }

  private void takeover(int version, byte[] position, long time) {
    history.add(ByteBuffer.allocate(5).put((byte) 'b').putInt(version).array(), position, time);
  }
}
