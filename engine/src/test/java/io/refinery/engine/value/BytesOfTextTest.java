package io.refinery.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;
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
      int end = from + random.nextInt(bytes.length - from + 1);
      int expected =
          IntStream.range(from, end)
              .filter(i -> bytes[i] < ' ' || bytes[i] == ',' || bytes[i] == '"')
              .findFirst()
              .orElse(end);
      assertThat(ByteSearch.skipPlain(bytes, from, end, ',', '"')).isEqualTo(expected);
    }
  }

  @Test
  void comparesExactlyTheBytesThatItIsAskedTo() {
    for (int round = 0; round < 50_000; round++) {
      byte[] one = new byte[1 + random.nextInt(40)];
      byte[] other = new byte[one.length + random.nextInt(12)];
      int odd = random.nextInt(one.length);
      one[odd] = (byte) (1 << random.nextInt(8));
      int from = random.nextInt(one.length);
      int length = random.nextInt(other.length + 1);
      assertThat(ByteSearch.same(one, from, other, 0, length))
          .isEqualTo(from + length <= one.length && (odd < from || odd >= from + length));
    }
  }

  @Test
  void putsPlainTextAsTheJdkEncodesItAndNothingOfAnyOther() {
    for (char c = 0; c < Character.MAX_VALUE; c++) {
      String text = "a" + c;
      ByteSink out = new ByteSink(1);
      boolean plain = c >= ' ' && c != ',' && c != '"' && !Character.isSurrogate(c);
      assertThat(out.putIfPlain(text, ',', '"')).isEqualTo(plain);
      assertThat(out.toArray()).isEqualTo((plain ? text : "").getBytes(UTF_8));
    }
  }
}
