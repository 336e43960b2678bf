package io.refinery.service.dataset;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.Leftover;
import io.refinery.contracts.stored.ReservePart;
import io.refinery.contracts.stored.StoredColumn;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Heading;
import io.refinery.engine.step.Environment;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.Changes;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.catalog.Declined;
import io.refinery.service.catalog.Kind;
import io.refinery.service.catalog.Stored;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.ProjectRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rules of a dataset's life. Only the controller applies them. */
public final class DatasetDecisions {
  private static final Duration UPLOADING = Duration.ofHours(1);

  /** Long enough for an instance that is still fetching the version before. */
  private static final Duration SUPERSEDED = Duration.ofMinutes(10);

  public Verdict reserve(String name, ReservePart part, Changes changes) {
    leave(part.getId(), part.getChunks(), UPLOADING, changes);
    return Verdict.of(name, Outcome.ACCEPTED, null, "the upload may begin");
  }

  /** Writes the manifest, which makes all of an upload's rows visible at once. */
  public Verdict commit(String name, CommitPart commit, Changes changes) {
    DatasetPart part = commit.getPart();
    if (changes.catalog().find(Kind.LEFTOVER, part.getId()) == null) {
      throw Declined.refused(
          name, "the upload took longer than an hour; load a smaller file, then add the rest");
    }
    StoredDataset before = changes.catalog().find(Kind.DATASET, name);
    String project = projectOf(name, before, commit.getProject(), changes.catalog());
    List<DatasetPart> earlier = before == null ? List.of() : before.getParts();
    boolean adding = commit.getAddTo() != null;
    if (adding && (earlier.isEmpty() || !earlier.get(0).getId().equals(commit.getAddTo()))) {
      throw Declined.refused(
          name, name + " was replaced or deleted during the upload; add the rows again");
    } else if (before != null && !adding) {
      requireColumnsInUse(before, commit.getColumns(), changes.catalog());
    }
    List<DatasetPart> parts = new ArrayList<>(adding ? earlier : List.of());
    parts.add(part);
    int version = before == null ? 1 : before.getVersion() + 1;
    StoredDataset after = new StoredDataset(name, project, version, commit.getColumns(), parts);
    if (!Stored.fits(after)) {
      throw Declined.refused(name, name + " has been added to too often; load it as one file");
    }
    List<Finding> notes = new ArrayList<>();
    changes.remove(Kind.LEFTOVER, part.getId());
    changes.put(Kind.DATASET, name, after);
    if (!adding) {
      supersede(earlier, changes);
      long added = Manifests.rows(earlier.stream().skip(1).toList());
      if (added > 0) {
        notes.add(
            Finding.of(
                "this drops the "
                    + rows(added)
                    + " added since "
                    + name
                    + " was last loaded, unless the file has them too"));
      }
      recheckUsers(name, changes, notes);
    }
    String message = name + " is at version " + version + ", with " + rows(Manifests.rows(parts));
    return Verdict.of(
            name,
            Outcome.ACCEPTED,
            version,
            adding ? message + " (" + part.getRows() + " new)" : message)
        .withNotes(notes);
  }

  /** The project that a dataset is to be in. Another project's dataset is declined. */
  public static String projectOf(
      String name, @Nullable StoredDataset before, @Nullable String wanted, Catalog catalog) {
    if (wanted == null) {
      return before == null ? Flow.DEFAULT_PROJECT : before.getProject();
    }
    ProjectRules.require(catalog, wanted);
    if (before != null && !before.getProject().equals(wanted)) {
      throw Declined.refused(
          name,
          "the project %s has a dataset called %s; choose another name, as datasets' names are shared by all projects"
              .formatted(before.getProject(), name));
    }
    return wanted;
  }

  private static void requireColumnsInUse(
      StoredDataset before, List<StoredColumn> columns, Catalog catalog) {
    String name = before.getName();
    for (StoredVersion user : usersOf(name, catalog)) {
      String misfit = misfit(user, only(name, columns));
      if (misfit != null && misfit(user, only(name, before.getColumns())) == null) {
        throw Declined.refused(
            name,
            name
                + " is not replaced, as the flow "
                + user.getFlow()
                + " could not use the new file:\n"
                + misfit);
      }
    }
  }

  /** A flow that was accepted before its dataset came has only now met the dataset's columns. */
  private static void recheckUsers(String name, Changes changes, List<Finding> notes) {
    Catalog catalog = changes.catalog();
    List<String> unfit = new ArrayList<>();
    for (StoredVersion user : usersOf(name, catalog)) {
      StoredFlow flow = Objects.requireNonNull(catalog.find(Kind.FLOW, user.getFlow()));
      String misfit = misfit(user, Manifests.forChecking(catalog));
      if (!Objects.equals(misfit, flow.getMisfit())) {
        changes.put(
            Kind.FLOW, flow.getName(), StoredFlow.newBuilder(flow).setMisfit(misfit).build());
      }
      if (misfit != null) {
        unfit.add("the flow " + flow.getName() + " goes on waiting:\n" + misfit);
      }
    }
    if (!unfit.isEmpty()) {
      notes.add(Finding.of(String.join("\n", unfit)));
    }
  }

  private static Datasets only(String name, List<StoredColumn> columns) {
    return wanted -> wanted.equals(name) ? Manifests.withoutRows(columns) : Dataset.UNSEEN;
  }

  private static @Nullable String misfit(StoredVersion user, Datasets datasets) {
    try {
      Plan.compile(Flow.parse(user.getText()), Heading.UNKNOWN, Environment.stream(datasets));
      return null;
    } catch (Refusal refusal) {
      return Finding.render(
          Finding.in(user.getText(), refusal.problems()), user.getFlow(), user.getText());
    }
  }

  public Verdict delete(String name, Changes changes) {
    StoredDataset dataset = Manifests.require(changes.catalog(), name);
    List<String> users =
        usersOf(name, changes.catalog()).stream().map(StoredVersion::getFlow).toList();
    if (!users.isEmpty()) {
      throw Declined.refused(
          name,
          name
              + " is in use by "
              + String.join(", ", users)
              + "; first edit or delete "
              + (users.size() == 1 ? "that flow" : "those flows"));
    }
    requireNoJob(name, changes.catalog());
    changes.remove(Kind.DATASET, name);
    supersede(dataset.getParts(), changes);
    return Verdict.of(name, Outcome.DELETED, null, name + " is deleted");
  }

  /** What is tracked of a job outlasts its definition until the end of a transaction. */
  private static void requireNoJob(String name, Catalog catalog) {
    for (StoredJob job : catalog.all(Kind.JOB)) {
      if (job.getDatasets().contains(name)
          && Definitions.find(catalog, "job", job.getProject(), job.getName()) != null) {
        throw Declined.refused(
            name,
            "%s is in use by the job %s in the project %s; first edit or delete that job"
                .formatted(name, job.getName(), job.getProject()));
      }
    }
  }

  private static List<StoredVersion> usersOf(String name, Catalog catalog) {
    return catalog.latestVersions().stream()
        .filter(flow -> flow.getDatasets().contains(name))
        .toList();
  }

  /** Has the parts removed, once no instance can still be fetching them. */
  public static void supersede(List<DatasetPart> parts, Changes changes) {
    parts.forEach(part -> leave(part.getId(), part.getChunks(), SUPERSEDED, changes));
  }

  private static void leave(String id, int chunks, Duration grace, Changes changes) {
    changes.put(Kind.LEFTOVER, id, new Leftover(id, chunks, changes.now() + grace.toMillis()));
  }

  /** Removes the chunks whose time has come. */
  public void tidy(Changes changes) {
    for (Leftover leftover : changes.catalog().all(Kind.LEFTOVER)) {
      if (leftover.getRemoveAt() <= changes.now()) {
        for (int chunk = 0; chunk < leftover.getChunks(); chunk++) {
          changes.send(ControlTopics.CHUNKS, Parts.key(leftover.getId(), chunk), null);
        }
        changes.remove(Kind.LEFTOVER, leftover.getId());
      }
    }
  }

  private static String rows(long count) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "row" : "rows");
  }
}
