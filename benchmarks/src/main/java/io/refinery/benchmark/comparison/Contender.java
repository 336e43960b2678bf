package io.refinery.benchmark.comparison;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** Something that turns a source topic into a target topic and rejects. */
interface Contender {
  /** Its name is also its target topic. */
  record Round(String name, String source, Workload workload) {}

  static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofMinutes(10))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250));
  }

  /** The processes whose CPU and memory count. */
  List<Jvm> processes();

  String rejects(Round round);

  void start(Round round) throws Exception;

  /** Returns once the whole source is committed, and any work that follows from it is done. */
  void awaitEnd(Round round) throws Exception;

  void stop(Round round) throws Exception;
}
