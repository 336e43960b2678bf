package io.refinery.benchmark.comparison;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.testing.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Something that runs a query from a backlog to the topic that has the run's name. */
interface NexmarkEngine {
  /** The processes whose processor time counts. */
  List<Jvm> processes();

  /** Whether its windows need closing events. */
  boolean needsClosing();

  /** Returns once it has read the head of the backlog. */
  void start(String run, NexmarkQuery query, HeldBacklog backlog) throws Exception;

  /** Returns once it has read all of the backlog. Its last rows may be still to come. */
  void awaitEnd(String run, HeldBacklog backlog);

  void stop(String run) throws Exception;

  /** A flow on the service that {@code up} runs. */
  record Refinery(Service service, boolean profiled) implements NexmarkEngine {
    @Override
    public List<Jvm> processes() {
      return service.processes(profiled);
    }

    @Override
    public boolean needsClosing() {
      return true;
    }

    @Override
    public void start(String run, NexmarkQuery query, HeldBacklog backlog)
        throws IOException, InterruptedException {
      service.publish(run, query.flowBetween(backlog.topic(), run) + "profile: " + profiled);
      service.awaitCounts(run, HeldBacklog.HEAD);
    }

    @Override
    public void awaitEnd(String run, HeldBacklog backlog) {
      service.awaitCounts(run, backlog.records());
      if (profiled) {
        service.awaitProfile(run, "/hours?side=input", backlog.records(), Duration.ofMillis(500));
      }
    }

    @Override
    public void stop(String run) throws IOException, InterruptedException {
      service.delete(run);
    }
  }

  /** A job that ends with its source, which flushes its windows and mini-batches at once. */
  record Flink(Peer peer, int parallelism, Path labels) implements NexmarkEngine {
    @Override
    public List<Jvm> processes() {
      return peer.processes();
    }

    @Override
    public boolean needsClosing() {
      return false;
    }

    @Override
    public void start(String run, NexmarkQuery query, HeldBacklog backlog) throws IOException {
      Map<String, Object> job =
          Map.of(
              "name", run,
              "source", backlog.topic(),
              "sql", query.sql(),
              "key", query.key(),
              "parallelism", parallelism,
              "ends", backlog.ends(),
              "head", HeldBacklog.HEAD,
              "labelsFile", labels.toString());
      peer.tell(new ObjectMapper().writeValueAsString(job));
      await("reading", run);
    }

    @Override
    public void awaitEnd(String run, HeldBacklog backlog) {
      await("ended", run);
    }

    @Override
    public void stop(String run) {}

    private void await(String word, String run) {
      Running flink = peer.running();
      Contender.patiently()
          .pollInterval(Duration.ofMillis(100))
          .failFast(
              "Flink has failed, and " + flink.errFile() + " says why",
              () -> !flink.process().isAlive() || flink.out().contains("failed " + run + "\n"))
          .until(() -> flink.out().contains(word + " " + run + "\n"));
    }
  }
}
