package io.refinery.engine.dataset;

import io.refinery.contracts.document.Spelling;
import java.util.Map;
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
