package io.refinery.benchmark.comparison;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.contracts.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The flow in {@code benchmarks/flow.yaml}, on the service that {@code up} runs. */
record CleaningFlow(Service service, String format, String moreSteps, boolean profiled)
    implements Contender {
  static CleaningFlow plain(Service service) {
    return new CleaningFlow(service, "json", "", false);
  }

  @Override
  public List<Jvm> processes() {
    return service.processes(profiled);
  }

  @Override
  public String rejects(Round round) {
    return Topics.rejects(round.name());
  }

  @Override
  public void start(Round round) throws IOException, InterruptedException {
    service.useProducts(round.workload().productsFile());
    String ends =
        "source: {topic: %s, format: %s}\ntargets: [{topic: %s}]\nprofile: %s\n"
            .formatted(round.source(), format, round.name(), profiled);
    service.publish(round.name(), ends + Files.readString(Workload.FLOW) + moreSteps);
  }

  @Override
  public void awaitEnd(Round round) {
    Workload.Expected expected = round.workload().expected();
    JsonNode counts = service.awaitCounts(round.name(), round.workload().orders());
    List<Long> counted =
        Stream.of("out", "filtered", "rejected").map(name -> counts.path(name).asLong()).toList();
    if (!counted.equals(
        List.of(expected.out().orders(), expected.filtered(), expected.rejected()))) {
      throw new IllegalStateException(counts + " does not agree with " + expected);
    }
    if (profiled) {
      Duration poll = Duration.ofMillis(500);
      service.awaitProfile(round.name(), "/hours?side=input", round.workload().orders(), poll);
      service.awaitProfile(round.name(), "/hours?side=output", expected.out().orders(), poll);
    }
  }

  @Override
  public void stop(Round round) throws IOException, InterruptedException {
    service.delete(round.name());
  }
}
