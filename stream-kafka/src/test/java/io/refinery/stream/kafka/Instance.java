package io.refinery.stream.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.stream.format.JsonRecords;
import io.refinery.stream.version.FlowVersion;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A process that runs one flow. Each line of its input is the number of the version to run. */
public final class Instance {
  private Instance() {}

  /** Every third version has no keyed step, and the others have one or two. */
  static Deployment deployment(String name, int newest) {
    List<FlowVersion> versions = new ArrayList<>();
    for (int number = 1; number <= newest; number++) {
      List<String> steps = new ArrayList<>();
      steps.add("{op: filter, drop: n % 10 == 3}");
      for (int keyed = 0; keyed < number % 3; keyed++) {
        steps.add("{op: deduplicate, id: once" + keyed + ", column: id, within: 1h}");
      }
      steps.add("{op: convert, column: qty, to: integer}");
      steps.add("{op: formula, column: version, expression: " + number + "}");
      versions.add(
          OneFlow.version(
              number,
              name,
              "topic: " + name + ".in",
              String.join(",", steps),
              "{topic: " + name + ".out}"));
    }
    return new Deployment(name, "first", versions, false);
  }

  /** Takes the broker's address, the state folder and the flow's name. */
  public static void main(String[] args) throws IOException {
    KafkaAccess kafka = new KafkaAccess(Map.of("bootstrap.servers", args[0]));
    try (FlowStreams streams =
            new KafkaFlowStreams(
                kafka,
                Path.of(args[1]),
                name -> null,
                new SimpleMeterRegistry(),
                new JsonRecords());
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      lines.lines().forEach(line -> streams.deploy(deployment(args[2], Integer.parseInt(line))));
    }
  }
}
