package io.refinery.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OrderKeyTest {
  @Test
  void mixedTypesGoInTheStatedOrder() {
    List<Object> ascending =
        List.of(
            false,
            true,
            Double.NEGATIVE_INFINITY,
            new BigDecimal("-1E+300"),
            Long.MIN_VALUE,
            -1.5,
            -1L,
            new BigDecimal("-1E-300"),
            0L,
            1e-300,
            new BigDecimal("0.1"),
            9L,
            10.0,
            9007199254740992.0,
            9007199254740993L,
            1e300,
            Double.POSITIVE_INFINITY,
            Double.NaN,
            Instant.parse("1969-12-31T23:59:59.5Z"),
            LocalDate.of(1970, 1, 1),
            Instant.ofEpochSecond(0, 1),
            LocalTime.NOON,
            "",
            "\0",
            "10",
            "9",
            "Z",
            "a",
            "a\0",
            "ab",
            "é",
            "\uFFFD",
            "😀",
            new Bytes(new byte[0]),
            new Bytes(new byte[] {0}),
            new Bytes(new byte[] {-1}),
            List.of(),
            List.of(2L),
            List.of(2L, "a"),
            List.of(10L),
            Map.of(),
            Map.of("a", 1L));
    for (int i = 0; i < ascending.size(); i++) {
      for (int j = 0; j < ascending.size(); j++) {
        assertOrder(ascending.get(i), ascending.get(j), Integer.compare(i, j));
      }
      assertThat(compare(ascending.get(i), null, false)).isNegative();
      assertThat(compare(ascending.get(i), null, true)).isNegative();
    }
  }

  @Test
  void numbersGoBySizeWhateverTheirTypeAndScale() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      BigDecimal left = number(random);
      BigDecimal right = number(random);
      assertOrder(left, right, left.compareTo(right));
      assertOrder(left, left.setScale(left.scale() + 3), 0);
    }
    assertOrder(100L, 100.0, 0);
    assertOrder(-0.0, new BigDecimal("0.00"), 0);
  }

  private static BigDecimal number(Random random) {
    int scale = random.nextInt(5) - 2 + 125 * (random.nextInt(3) - 1);
    return BigDecimal.valueOf(random.nextLong() >> (40 + random.nextInt(24)), scale);
  }

  private static void assertOrder(Object left, Object right, int expected) {
    assertThat(Integer.signum(Order.compare(left, right))).isEqualTo(expected);
    assertThat(compare(left, right, false)).as("%s against %s", left, right).isEqualTo(expected);
    assertThat(compare(left, right, true)).as("%s against %s", left, right).isEqualTo(-expected);
  }

  private static int compare(Object left, Object right, boolean descending) {
    ByteSink one = new ByteSink(8);
    ByteSink other = new ByteSink(8);
    OrderKey.write(left, descending, one);
    OrderKey.write(right, descending, other);
    return Integer.signum(Arrays.compareUnsigned(one.toArray(), other.toArray()));
  }
}
