package io.refinery.benchmark;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.engine.inference.Tally;
import io.refinery.testing.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The flow in {@code benchmarks/flow.yaml}, on the service that {@code up} runs.
 *
 * @param awaitProfiles is given the finished flow's name, and is null to turn profiling off
 */
record CleaningFlow(
    Installation refinery,
    Workload workload,
    String source,
    @Nullable Consumer<String> awaitProfiles)
    implements Contender {
  private static final ObjectMapper JSON = new ObjectMapper();

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Cleaned(BigDecimal total) {}

  @Override
  public void run(String round) throws IOException {
    String flow =
        Files.readString(Path.of("benchmarks/flow.yaml"))
            .replace("ROUND", round)
            .replace("topic: " + Workload.TOPIC, "topic: " + source);
    refinery.publish(flow + "profile: " + (awaitProfiles != null));
    JsonNode status =
        await()
            .atMost(PATIENCE)
            .pollInterval(POLL)
            .until(() -> refinery.status(round), this::hasEnded);
    List<Long> counted =
        Stream.of("out", "filtered", "rejected")
            .map(n -> status.get("counts").get(n).asLong())
            .toList();
    if (!counted.equals(List.of(workload.out(), workload.filtered(), workload.rejected()))) {
      throw new IllegalStateException(status + " does not agree with " + workload);
    }
    if (awaitProfiles != null) {
      awaitProfiles.accept(round);
    }
    refinery.ask("delete", round);
  }

  @Override
  public BigDecimal amountIn(String record) {
    try {
      return JSON.readValue(record, Cleaned.class).total();
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Tally expected() {
    return new Tally(workload.out(), workload.total());
  }

  private boolean hasEnded(JsonNode status) {
    return status.at("/counts/in").asLong() >= workload.orders()
        || status.get("state").asText().equals("failed");
  }
}
