package io.refinery.service.job;

import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.report.KeptProfile;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.RunState;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.StoredRun;
import io.refinery.contracts.stored.StoredRunProfile;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.dataset.PartStore;
import io.refinery.service.project.ProjectRules;
import io.refinery.stream.version.Subscription;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The results of profile jobs. Each is kept for as long as its run is. */
public final class KeptProfiles {
  private final CatalogFollower follower;
  private final PartStore parts;

  public KeptProfiles(CatalogFollower follower, PartStore parts) {
    this.follower = follower;
    this.parts = parts;
  }

  /** A profile of several sources is of the first one's kind, and has the names of all. */
  static StoredRunProfile describe(DatasetPart result, Flow flow, ProfileLevel level) {
    String names =
        flow.sources().values().stream()
            .map(KeptProfiles::nameOf)
            .collect(Collectors.joining(", "));
    return new StoredRunProfile(result, kindOf(flow.source(0)), names, level.name());
  }

  private static String kindOf(Source source) {
    return Stream.of("file", "table", "query", "dataset", "flow")
        .filter(key -> source.node().get(key) instanceof Node.Scalar given && given.value() != null)
        .findFirst()
        .orElse("topic");
  }

  private static String nameOf(Source source) {
    String kind = kindOf(source);
    return kind.equals("topic")
        ? Subscription.of(source, List.of()).describe()
        : ((Node.Scalar) source.node().nearest(kind.equals("query") ? "connection" : kind)).text();
  }

  /** By input and then newest first: all of a project's, or those of the input with this name. */
  public List<KeptProfile> list(String project, @Nullable String input) {
    Catalog catalog = follower.fresh();
    ProjectRules.require(catalog, project);
    return catalog.startingWith(EntryKind.RUN, project + "/").stream()
        .filter(
            run ->
                run.getProfile() != null
                    && (input == null || input.equals(run.getProfile().getInput())))
        .sorted(
            Comparator.comparing((StoredRun run) -> run.getProfile().getInput())
                .thenComparing(StoredRun::getEndedAt, Comparator.reverseOrder()))
        .map(KeptProfiles::report)
        .toList();
  }

  private static KeptProfile report(StoredRun run) {
    StoredRunProfile profile = run.getProfile();
    return new KeptProfile(
        profile.getKind(),
        profile.getInput(),
        run.getJob(),
        run.getNumber(),
        ProfileLevel.valueOf(profile.getLevel()),
        profile.getFigures().getRows(),
        Objects.requireNonNull(Runs.report(run).ended()));
  }

  /** A run's {@link ProfileResult} as JSON, for the caller to close. */
  public InputStream open(String project, String job, int number) {
    Catalog catalog = follower.fresh();
    Jobs.definition(catalog, project, job);
    StoredRun run = Runs.require(catalog, project, job, number);
    if (run.getProfile() == null) {
      throw DeclinedException.refused(
          job,
          Runs.stateOf(run) == RunState.SUCCEEDED
              ? Runs.title(run) + " made no profile; a job makes one if it has the key profile"
              : Runs.title(run)
                  + " is "
                  + Runs.stateOf(run)
                  + "; only a run that succeeded has a profile");
    }
    try {
      return new GZIPInputStream(parts.open(run.getProfile().getFigures()));
    } catch (IOException e) {
      throw new DataFailure("the profile could not be fetched", e);
    }
  }
}
