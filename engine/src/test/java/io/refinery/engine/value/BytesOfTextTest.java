package io.refinery.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BytesOfTextTest {
  private final Random random = new Random(3);

  @Test
  void writesNumbersAsTheirTextSpellsThem() {
    for (int round = 0; round < 50_000; round++) {
      long whole = round == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
      Object number =
          round % 3 == 0 ? (Object) whole : BigDecimal.valueOf(whole, random.nextInt(24) - 2);
      assertThat(Json.write(number)).isEqualTo(Values.text(number));
    }
  }

  @Test
  void skipsExactlyThePlainBytes() {
    for (int round = 0; round < 50_000; round++) {
      byte[] bytes = new byte[random.nextInt(40)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] =
            (byte) (random.nextInt(12) == 0 ? random.nextInt(256) : ' ' + random.nextInt(96));
      }
      int from = random.nextInt(bytes.length + 1);
      int expected =
          IntStream.range(from, bytes.length)
              .filter(i -> bytes[i] < ' ' || bytes[i] == ',' || bytes[i] == '"')
              .findFirst()
              .orElse(bytes.length);
      assertThat(ByteSearch.skipPlain(bytes, from, bytes.length, ',', '"')).isEqualTo(expected);
    }
  }
}
