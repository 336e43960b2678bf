package io.refinery.service.editor;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SampleColumnTest {
  private static SampleColumn of(Object... values) {
    return SampleColumn.of("c", Arrays.asList(values), List.of());
  }

  @Test
  void takesTheFiniteNumbersOfAColumnThatHasMostlyThose() {
    SampleColumn column = of(1L, new BigDecimal("2.50"), null, "three", 4.0, Double.NaN);
    assertThat(column.kind()).isEqualTo("number");
    assertThat(column.numbers()).containsExactly(1.0, 2.5, null, null, 4.0, null);
  }

  @Test
  void placesTimesInUtcHoweverTheyAreGiven() {
    SampleColumn column =
        of(
            LocalDate.of(1970, 1, 2),
            Instant.ofEpochMilli(1500),
            "1970-01-01T01:00:02+01:00",
            "1970-01-01T00:00:03",
            "soon");
    assertThat(column.kind()).isEqualTo("time");
    assertThat(column.numbers()).containsExactly(86_400_000.0, 1500.0, 2000.0, 3000.0, null);
  }

  @Test
  void leavesCodesAndEmptyColumnsAsText() {
    assertThat(of("007", "010", 3L).kind()).isEqualTo("text");
    assertThat(of(null, null).kind()).isEqualTo("text");
  }
}
