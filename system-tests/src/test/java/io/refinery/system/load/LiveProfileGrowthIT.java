package io.refinery.system.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.system.harness.Built;
import io.refinery.system.harness.Servers;
import io.refinery.system.harness.Up;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class LiveProfileGrowthIT {
  private static final int PARTITIONS = 4;

  /** A tenth of them must be past what is counted exactly. */
  private static final long TENTH = Math.max(200_000, Long.getLong("records", 10_000_000) / 10);

  private static final long ALL = 10 * TENTH;

  /** The store folds an hour's changes into it within this time. */
  private static final Duration FOLDING = Duration.ofSeconds(35);

  @Test
  void tenTimesTheRowsTakeUnderAQuarterMoreState(@TempDir Path folder) throws Exception {
    try (Up up = new Up(Built.in(folder), "up")) {
      up.kafka().create("distinct", PARTITIONS, Map.of());
      up.ask("PUT", "topics/distinct/profile", "");
      sendTenth(up, 0);
      long atATenth = settledBytes(up);
      for (int tenth = 1; tenth < 10; tenth++) {
        sendTenth(up, tenth);
      }
      long atAll = settledBytes(up);
      Servers.report(
          "state: %,d bytes at %,d rows, %,d at %,d".formatted(atATenth, TENTH, atAll, ALL));

      JsonNode column = up.get("topics/distinct/profile").at("/columns/0");
      assertThat(column.path("values").asLong()).isEqualTo(ALL);
      assertThat(column.path("distinct").asLong()).isCloseTo(ALL, withinPercentage(2));
      Map.of("q1", 0.25, "median", 0.5, "q3", 0.75)
          .forEach(
              (figure, rank) ->
                  assertThat(column.path(figure).asDouble() / ALL).isCloseTo(rank, within(0.01)));
      assertThat(atAll).isLessThan(atATenth * 5 / 4);
    }
  }

  /** A prime that does not divide the count scatters the values, and repeats none. */
  private static void sendTenth(Up up, int tenth) {
    long end = (tenth + 1) * TENTH;
    var values =
        LongStream.range(end - TENTH, end).mapToObj(n -> "{\"n\":" + n * 1_000_003 % ALL + "}");
    up.kafka().send("distinct", PARTITIONS, values);
    up.await("the profile", () -> up.profiledRows("distinct"), rows -> rows >= end);
  }

  /** What the largest hour takes, once that has stopped changing. */
  private static long settledBytes(Up up) {
    long[] last = {0};
    Awaitility.await()
        .during(FOLDING)
        .atMost(Servers.PATIENCE)
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () -> {
              long before = last[0];
              last[0] =
                  up.get("topics/distinct/profile/hours").findValues("bytes").stream()
                      .mapToLong(JsonNode::asLong)
                      .max()
                      .orElseThrow();
              return last[0] == before;
            });
    return last[0];
  }
}
