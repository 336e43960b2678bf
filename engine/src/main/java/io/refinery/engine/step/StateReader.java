package io.refinery.engine.step;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The version of a flow that meets a state, which other versions may have written.
 *
 * @param unlabelled the figures, in their order, of state that release 0.1 stored without labels;
 *     null if they are the step's own
 */
public record StateReader(int version, @Nullable List<String> unlabelled) {
  /** For a run, whose flow never changes. */
  public static final StateReader ONLY = new StateReader(1, null);
}
