package io.refinery.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.OrderKey;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.ValueCodec;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class ExtremeTest {
  @Test
  void aGreatestTextThatWasStoredByItsLettersMeetsNewValuesBySize() {
    assertThat(greatest("9", "10")).isEqualTo("10");
    assertThat(greatest("9", "8")).isEqualTo("9");
    assertThat(greatest("2026-01-02T00:00:00Z", "2026-01-03T00:00:00Z"))
        .isEqualTo("2026-01-03T00:00:00Z");
  }

  /** The state is laid out as release 0.1 wrote it. */
  private static Object greatest(String stored, String next) {
    ByteSink key = new ByteSink(32);
    OrderKey.write(stored, true, key);
    ByteSink value = new ByteSink(32);
    ValueCodec.write(stored, value);
    ByteSink state =
        new ByteSink(64).putBlock(key.put(OrderKey.of(0)).toArray()).putBlock(value.toArray());
    Pick pick = new Pick(new Extreme(TextOrder.EVIDENT, true));
    pick.merge(new ByteSource(state.toArray()));
    pick.add(next, 1);
    return pick.result(Collections.emptyIterator());
  }
}
