package io.refinery.engine.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The seeds of {@code .ci/fuzz}, among which is each input that it has found a fault with. */
class FuzzSeedsTest {
  private static final Map<String, Consumer<byte[]>> TARGETS =
      Map.of(
          "json", JsonFuzzer::fuzzerTestOneInput,
          "path", PathFuzzer::fuzzerTestOneInput,
          "expression", ExpressionFuzzer::fuzzerTestOneInput,
          "log", LogFuzzer::fuzzerTestOneInput);

  @ParameterizedTest
  @ValueSource(strings = {"json", "path", "expression", "log"})
  void noSeedBreaksItsTarget(String target) throws IOException {
    try (InputStream seeds = getClass().getResourceAsStream("/fuzz/" + target + ".txt")) {
      assertThat(new String(seeds.readAllBytes(), UTF_8).lines())
          .isNotEmpty()
          .allSatisfy(
              seed ->
                  assertThatCode(() -> TARGETS.get(target).accept(seed.getBytes(UTF_8)))
                      .doesNotThrowAnyException());
    }
  }
}
