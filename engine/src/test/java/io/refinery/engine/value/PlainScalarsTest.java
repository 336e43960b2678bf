package io.refinery.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainScalarsTest {
  private static final List<String> SPELLINGS =
      List.of(
          "0",
          "-17",
          "007",
          "123456789012345678",
          "-12.50",
          "1 492,14",
          "1.234.567,8",
          "12,345,678.90",
          "true",
          "false",
          "2024-02-29",
          "2026-01-31T09:00:00Z",
          "1969-12-31 23:59:59.123456789",
          "2026-10-25T02:30:00.5-17:30");
  private static final String SIGNS = "0123456789-+.,: TZe";

  private static final List<Conversion> CONVERSIONS =
      List.of(
          Conversion.to(Type.INTEGER),
          Conversion.to(Type.INTEGER, NumberText.POINT),
          Conversion.to(Type.DECIMAL),
          Conversion.to(Type.DECIMAL, NumberText.POINT),
          Conversion.to(Type.DECIMAL, NumberText.COMMA),
          Conversion.to(Type.BOOLEAN),
          Conversion.to(Type.DATE),
          Conversion.to(Type.TIMESTAMP),
          new Conversion(Type.TIMESTAMP, NumberText.PLAIN, List.of(), ZoneId.of("Europe/Oslo")));

  private record Taken(List<Object> values) implements ScalarSink {
    @Override
    public void text(byte[] utf8, int from, int to) {
      values.add(new String(utf8, from, to - from, UTF_8));
    }

    @Override
    public void integer(long value) {
      values.add(value);
    }

    @Override
    public void decimal(long unscaled, int scale) {
      values.add(BigDecimal.valueOf(unscaled, scale));
    }

    @Override
    public void bool(boolean value) {
      values.add(value);
    }

    @Override
    public void date(long epochDay) {
      values.add(LocalDate.ofEpochDay(epochDay));
    }

    @Override
    public void timestamp(long epochSecond, int nanos) {
      values.add(Instant.ofEpochSecond(epochSecond, nanos));
    }
  }

  /** Whether it was read from its bytes. */
  private static boolean agrees(Conversion conversion, String text) {
    byte[] bytes = ("9" + text + "9").getBytes(UTF_8);
    Taken taken = new Taken(new ArrayList<>());
    boolean read = PlainScalars.read(conversion, bytes, 1, bytes.length - 1, taken);
    if (read || !taken.values.isEmpty()) {
      assertThat(taken.values)
          .as("%s by %s", text, conversion)
          .hasSize(read ? 1 : 0)
          .containsExactly(conversion.apply(text));
    }
    return read;
  }

  @Test
  void everydaySpellingsAreReadFromTheirBytes() {
    assertThat(SPELLINGS)
        .allMatch(text -> CONVERSIONS.stream().anyMatch(conversion -> agrees(conversion, text)));
  }

  @Test
  void whateverIsReadFromBytesIsWhatTheConversionGives() {
    Random random = new Random(21);
    for (int round = 0; round < 40_000; round++) {
      StringBuilder text = new StringBuilder(SPELLINGS.get(round % SPELLINGS.size()));
      for (int slips = random.nextInt(1, 4); slips > 0 && !text.isEmpty(); slips--) {
        int at = random.nextInt(text.length());
        char sign = SIGNS.charAt(random.nextInt(SIGNS.length()));
        switch (random.nextInt(4)) {
          case 0 -> text.insert(at + random.nextInt(2), sign);
          case 1 -> text.deleteCharAt(at);
          default -> text.setCharAt(at, sign);
        }
      }
      CONVERSIONS.forEach(conversion -> agrees(conversion, text.toString()));
    }
  }
}
