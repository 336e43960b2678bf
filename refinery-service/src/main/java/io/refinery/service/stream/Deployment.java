package io.refinery.service.stream;

import java.util.List;
import java.util.Optional;

/**
 * What a flow should be doing.
 *
 * @param incarnation tells this flow from a deleted one of the same name; fit for a topic's name
 * @param versions every accepted version, oldest first; the last is the one to run
 */
public record Deployment(
    String name, String incarnation, List<FlowVersion> versions, boolean paused) {
  FlowVersion newest() {
    return versions.get(versions.size() - 1);
  }

  Optional<FlowVersion> version(int number) {
    return versions.stream().filter(version -> version.number() == number).findFirst();
  }
}
