package io.refinery.engine.dataset;

import io.refinery.contracts.document.Spelling;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The datasets that a flow can name. */
@FunctionalInterface
public interface Datasets {
  /** Takes every name on trust, for checking a flow away from its data. */
  Datasets UNSEEN = name -> Dataset.UNSEEN;

  @Nullable Dataset find(String name);

  /** The number of each dataset's version, where they have any. */
  default Map<String, Integer> versions() {
    return Map.of();
  }

  /** Whether the dataset changes with a topic. */
  default boolean follows(String name) {
    return false;
  }

  /** The rows that the topic of a dataset that {@link #follows} has at this moment. */
  default Demand demand(String name) {
    throw new UnsupportedOperationException(name + " follows no topic");
  }

  /** Rows that a dataset is to catch up with. */
  interface Demand {
    /** A version that has them all, once there is one. */
    OptionalInt version();

    /** Why there will be none until someone acts, if so. */
    @Nullable String fault();
  }

  /** What to tell a user whose flow names a dataset that is not there. */
  default @Nullable String fixForMissing(String name) {
    return null;
  }

  static Datasets of(Map<String, ? extends Dataset> datasets) {
    return new Datasets() {
      @Override
      public @Nullable Dataset find(String name) {
        return datasets.get(name);
      }

      @Override
      public @Nullable String fixForMissing(String name) {
        return Spelling.suggest(name, datasets.keySet());
      }
    };
  }
}
