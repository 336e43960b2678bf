package io.refinery.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonTest {
  private static final ObjectMapper JACKSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  @Test
  void readsBackWhatItWrites() {
    RandomValues values = new RandomValues(1);
    for (int round = 0; round < 3_000; round++) {
      Object value = values.json(3);
      assertThat(Json.parse(Json.write(value))).isEqualTo(value);
    }
  }

  @Test
  void writesAnInstantAsTheJdkSpellsIt() {
    Random random = new Random(3);
    for (int round = 0; round < 5_000; round++) {
      long unit = (long) Math.pow(10, random.nextInt(10));
      Instant instant =
          Instant.ofEpochSecond(
              random.nextLong(-70_000_000_000L, 260_000_000_000L),
              random.nextInt(1_000_000_000) / unit * unit);
      assertThat(Json.write(instant)).isEqualTo("\"" + instant + "\"");
    }
  }

  @Test
  void agreesWithJacksonOnWhatIsValid() {
    RandomValues values = new RandomValues(2);
    Random random = new Random(2);
    byte[] noise = "{}[]:,\"\\ \t\n\r\fu0123eE.+-tfn'/*é😀".getBytes(UTF_8);
    int valid = 0;
    for (int round = 0; round < 20_000; round++) {
      byte[] json = Json.write(values.json(3)).getBytes(UTF_8);
      for (int edit = random.nextInt(3); edit > 0; edit--) {
        json[random.nextInt(json.length)] =
            random.nextInt(8) == 0 ? (byte) random.nextInt() : noise[random.nextInt(noise.length)];
      }
      byte[] mutated =
          random.nextInt(10) == 0 ? Arrays.copyOf(json, random.nextInt(json.length)) : json;
      Failure fault = new JsonScanner().scan(mutated);
      if (fault == null || !fault.reason().contains("limit")) {
        assertThat(fault == null).as(new String(mutated, UTF_8)).isEqualTo(jacksonReads(mutated));
      }
      if (fault == null) {
        JsonDecoder.decode(mutated, 0);
        valid++;
      } else {
        assertThat(fault.reason()).containsPattern("byte \\d+");
      }
    }
    assertThat(valid).isBetween(5_000, 15_000);
  }

  @Test
  void refusesWhatIsPastTheLimits() {
    assertThat(Json.parse("[".repeat(100) + "]".repeat(100))).isInstanceOf(List.class);
    assertThat(Json.parse("[".repeat(100_000))).asString().contains("limit of 100");
    assertThat(Json.parse("1e10000")).asString().contains("limit of 9999");
    assertThat(Json.parse("1".repeat(1_001))).asString().contains("limit of 1000");
  }

  @Test
  void keepsHalfACharacterEscaped() {
    assertThat(Json.write(Json.parse("\"a\\ud83d\""))).isEqualTo("\"a\\ud83d\"");
  }

  @Test
  void storesEveryValueWithItsType() {
    RandomValues values = new RandomValues(3);
    for (int round = 0; round < 3_000; round++) {
      Object value = values.any();
      ByteSink stored = new ByteSink(1);
      ValueCodec.write(value, stored);
      assertThat(ValueCodec.read(new ByteSource(stored.toArray()))).isEqualTo(value);
    }
  }

  private static boolean jacksonReads(byte[] json) {
    try {
      // Given bytes, Jackson guesses at UTF-16 and lets overlong UTF-8 through.
      return !JACKSON
          .readTree(UTF_8.newDecoder().decode(ByteBuffer.wrap(json)).toString())
          .isMissingNode();
    } catch (JacksonException | CharacterCodingException e) {
      return false;
    }
  }
}
