package io.refinery.stream.kafka;

import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.version.FlowVersion;
import java.util.List;
import java.util.Optional;

/**
 * What a flow should be doing.
 *
 * @param versions every accepted version, oldest first; the last is the one to run
 * @param ending whether it is to read no more, and write what it holds
 */
public record Deployment(
    FlowTopics topics, List<FlowVersion> versions, boolean paused, boolean ending) {
  public Deployment(FlowTopics topics, List<FlowVersion> versions, boolean paused) {
    this(topics, versions, paused, false);
  }

  /** That of a flow that was never renamed. */
  public Deployment(String name, String incarnation, List<FlowVersion> versions, boolean paused) {
    this(new FlowTopics(name, incarnation), versions, paused);
  }

  public String name() {
    return topics.flow();
  }

  /** Tells this flow from a deleted one of the same name, and lasts through a rename. */
  public String incarnation() {
    return topics.incarnation();
  }

  FlowVersion newest() {
    return versions.get(versions.size() - 1);
  }

  Optional<FlowVersion> version(int number) {
    return versions.stream().filter(version -> version.number() == number).findFirst();
  }
}
