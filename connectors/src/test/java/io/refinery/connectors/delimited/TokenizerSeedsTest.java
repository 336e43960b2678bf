package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

/** The seeds of {@code .ci/fuzz}, among which is each input that it has found a fault with. */
class TokenizerSeedsTest {
  @Test
  void noSeedBreaksTheTokenizer() throws IOException {
    try (InputStream seeds = getClass().getResourceAsStream("/fuzz/tokenizer.txt")) {
      assertThat(
              new String(seeds.readAllBytes(), UTF_8)
                  .lines()
                  .map(seed -> seed.replace('¶', '\n').getBytes(UTF_8)))
          .isNotEmpty()
          .allSatisfy(
              text ->
                  assertThatCode(() -> TokenizerFuzzer.fuzzerTestOneInput(text))
                      .doesNotThrowAnyException());
    }
  }
}
