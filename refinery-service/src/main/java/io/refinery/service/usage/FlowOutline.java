package io.refinery.service.usage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Outline;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.time.Clock;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a flow's steps ask for and hide, as far as its text alone shows.
 *
 * @param secrets the names of those that are keys of its steps
 */
public record FlowOutline(Set<String> datasets, Set<String> secrets, Set<String> hidden) {
  private static final String STAND_IN = "the steps are compiled only to learn what they ask for";
  private static final Cache<StoredVersion, FlowOutline> OF_VERSIONS =
      Caffeine.newBuilder().weakKeys().build();

  public static FlowOutline of(StoredVersion version) {
    return OF_VERSIONS.get(version, stored -> of(ProjectBlocks.frozen(stored)));
  }

  /** Some steps compile only on a stream and some only off one, so both are tried. */
  public static FlowOutline of(Flow flow) {
    FlowOutline all = new FlowOutline(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
    for (Environment.Mode mode : Environment.Mode.values()) {
      Environment blind =
          new Environment(
              mode,
              Datasets.UNSEEN,
              Clock.systemUTC(),
              secret -> {
                all.secrets.add(secret);
                return STAND_IN;
              });
      for (Outline.Part part : Outline.of(flow, RowSchema.UNKNOWN, blind).parts()) {
        all.datasets.addAll(part.plan().datasets());
        all.hidden.addAll(part.plan().hidden().names());
      }
    }
    return all;
  }

  public boolean hides() {
    return !hidden.isEmpty();
  }
}
