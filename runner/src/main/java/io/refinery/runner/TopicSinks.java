package io.refinery.runner;

import io.refinery.connectors.RowSink;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.Plan;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The topics that one run writes, all or nothing: closing before {@link #commit} undoes it. */
public interface TopicSinks extends AutoCloseable {
  /** Found as a service, so that a run without topics has nothing of Kafka on its class path. */
  interface Provider {
    /** {@code registry} is the schema registry's URL, if there is one. */
    TopicSinks connect(String bootstrap, @Nullable String registry);
  }

  /** Checks the target in this place against its topics, and changes nothing yet. */
  RowSink open(Flow flow, Plan plan, int place, Consumer<Problem> notes);

  /** Sends the records of all flushed sinks, which readers of committed records do not see yet. */
  void send();

  void commit();

  @Override
  void close();
}
