package io.refinery.service.dataset;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.stored.CommitFeed;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.Leftover;
import io.refinery.contracts.stored.ReservePart;
import io.refinery.contracts.stored.RollBackDataset;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.CatalogCodec;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.dataset.DatasetUsers.Asker;
import io.refinery.service.project.ProjectRules;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rules of a dataset's life. Only the controller applies them. */
@Singleton
public final class DatasetDecisions {
  private static final Duration UPLOADING = Duration.ofHours(1);

  /** Long enough for an instance that is still fetching the version before. */
  private static final Duration SUPERSEDED = Duration.ofMinutes(10);

  public Verdict reserve(String name, ReservePart part, CatalogChanges changes) {
    leave(part.getId(), part.getChunks(), UPLOADING, changes);
    return Verdict.of(name, Outcome.ACCEPTED, null, "the upload may begin");
  }

  /** Writes the manifest, which makes all of an upload's rows visible at once. */
  public Verdict commit(String name, CommitPart commit, CatalogChanges changes) {
    boolean adding = commit.getAddTo() != null;
    StoredFeed feed = changes.catalog().find(EntryKind.DATASET_FEED, name);
    if (adding && feed != null && feed.getFollows()) {
      throw DeclinedException.refused(
          name,
          "%s follows the topic %s, whose next change would drop these rows; write them to the topic"
              .formatted(name, feed.getTopic().getTopic()));
    }
    Verdict verdict = takeOn(name, commit, true, changes);
    return adding ? verdict : verdict.withNotes(dropFeed(name, changes));
  }

  /** The same for rows that were read from a table or a topic. */
  public Verdict commit(String name, CommitFeed read, CatalogChanges changes) {
    Integer refreshes = read.getRefreshes();
    if (refreshes != null
        && DatasetMetadata.require(changes.catalog(), name).getVersion() != refreshes) {
      throw DeclinedException.refused(name, name + " was changed while its topic was read");
    }
    Verdict verdict =
        read.getCommit() == null
            ? Verdict.of(name, Outcome.UNCHANGED, refreshes, name + " stays as it is")
            : takeOn(name, read.getCommit(), refreshes == null, changes);
    StoredFeed known =
        refreshes == null ? null : changes.catalog().find(EntryKind.DATASET_FEED, name);
    // The flow that the source names may have been renamed during the reading.
    changes.put(
        EntryKind.DATASET_FEED,
        name,
        known == null
            ? read.getFeed()
            : StoredFeed.newBuilder(read.getFeed()).setSource(known.getSource()).build());
    return verdict;
  }

  private static Verdict takeOn(
      String name, CommitPart commit, boolean keepsBefore, CatalogChanges changes) {
    DatasetPart part = commit.getPart();
    if (changes.catalog().find(EntryKind.LEFTOVER, part.getId()) == null) {
      throw DeclinedException.refused(
          name, "the upload took longer than an hour; load a smaller file, then add the rest");
    }
    StoredDataset before = changes.catalog().find(EntryKind.DATASET, name);
    String project = projectOf(name, before, commit.getProject(), changes.catalog());
    List<DatasetPart> earlier = before == null ? List.of() : before.getParts();
    boolean adding = commit.getAddTo() != null;
    if (adding && (earlier.isEmpty() || !earlier.get(0).getId().equals(commit.getAddTo()))) {
      throw DeclinedException.refused(
          name, name + " was replaced or deleted during the upload; add the rows again");
    } else if (before != null && !adding) {
      Asker asker = !keepsBefore ? Asker.TOPIC : commit.getOfRun() ? Asker.RUN : Asker.PERSON;
      DatasetUsers.requireFit(
          before,
          commit.getColumns(),
          part.getRows(),
          asker,
          commit.getForced(),
          changes.catalog());
    }
    List<DatasetPart> parts = new ArrayList<>(adding ? earlier : List.of());
    parts.add(part);
    int version = before == null ? 1 : before.getVersion() + 1;
    String options =
        commit.getOptions() == null && before != null ? before.getOptions() : commit.getOptions();
    StoredDataset after =
        new StoredDataset(
            name, project, version, commit.getColumns(), parts, changes.now(), options);
    if (!CatalogCodec.fits(after)) {
      throw DeclinedException.refused(
          name, name + " has been added to too often; load it as one file");
    }
    changes.remove(EntryKind.LEFTOVER, part.getId());
    DatasetHistory.succeed(before, after, keepsBefore, changes);
    if (adding) {
      return accepted(after, " (" + part.getRows() + " new)");
    }
    List<Finding> notes = new ArrayList<>();
    long added = DatasetMetadata.rows(earlier.stream().skip(1).toList());
    if (added > 0) {
      notes.add(
          Finding.of(
              "this drops the %s added since %s was last loaded, unless the new rows have them too"
                  .formatted(rows(added), name)));
    }
    notes.addAll(DatasetUsers.recheck(name, changes));
    return accepted(after, "").withNotes(notes);
  }

  /** Makes a new version with the rows of an earlier one: the one before, unless it is named. */
  public Verdict rollBack(String name, RollBackDataset asked, CatalogChanges changes) {
    Integer wanted = asked.getVersion();
    StoredDataset current = DatasetMetadata.require(changes.catalog(), name);
    List<StoredDataset> kept = DatasetHistory.of(changes.catalog(), current);
    List<StoredDataset> earlier = kept.subList(0, kept.size() - 1);
    if (earlier.isEmpty()) {
      throw DeclinedException.refused(name, name + " has no earlier version");
    }
    StoredDataset restored =
        earlier.stream()
            .filter(each -> wanted == null || each.getVersion() == wanted)
            .reduce((older, newer) -> newer)
            .orElseThrow(
                () ->
                    DeclinedException.refused(
                        name,
                        "the earlier versions of %s that are kept are %s"
                            .formatted(
                                name,
                                earlier.stream()
                                    .map(each -> String.valueOf(each.getVersion()))
                                    .collect(Collectors.joining(", ")))));
    DatasetUsers.requireFit(
        current,
        restored.getColumns(),
        DatasetMetadata.rows(restored.getParts()),
        Asker.PERSON,
        asked.getForced(),
        changes.catalog());
    StoredDataset after =
        StoredDataset.newBuilder(restored)
            .setVersion(current.getVersion() + 1)
            .setChangedAt(changes.now())
            .build();
    DatasetHistory.succeed(current, after, true, changes);
    return accepted(after, " as in version " + restored.getVersion())
        .withNotes(dropFeed(name, changes))
        .withNotes(DatasetUsers.recheck(name, changes));
  }

  private static Verdict accepted(StoredDataset dataset, String remark) {
    String name = dataset.getName();
    return Verdict.of(
        name,
        Outcome.ACCEPTED,
        dataset.getVersion(),
        name
            + " is at version "
            + dataset.getVersion()
            + ", with "
            + rows(DatasetMetadata.rows(dataset.getParts()))
            + remark);
  }

  private static List<Finding> dropFeed(String name, CatalogChanges changes) {
    StoredFeed feed = changes.catalog().find(EntryKind.DATASET_FEED, name);
    if (feed == null) {
      return List.of();
    }
    changes.remove(EntryKind.DATASET_FEED, name);
    return feed.getFollows()
        ? List.of(Finding.of(name + " no longer follows the topic " + feed.getTopic().getTopic()))
        : List.of();
  }

  /** The project that a dataset is to be in. Another project's dataset is declined. */
  public static String projectOf(
      String name, @Nullable StoredDataset before, @Nullable String wanted, Catalog catalog) {
    if (wanted == null) {
      return before == null ? Flow.DEFAULT_PROJECT : before.getProject();
    }
    ProjectRules.require(catalog, wanted);
    if (before != null && !before.getProject().equals(wanted)) {
      throw DeclinedException.refused(
          name,
          "the project %s has a dataset called %s; choose another name, as datasets' names are shared by all projects"
              .formatted(before.getProject(), name));
    }
    return wanted;
  }

  public Verdict delete(String name, boolean forced, CatalogChanges changes) {
    StoredDataset dataset = DatasetMetadata.require(changes.catalog(), name);
    DatasetUsers.requireNone(name, forced, changes.catalog());
    changes.remove(EntryKind.DATASET, name);
    dropFeed(name, changes);
    DatasetHistory.succeed(dataset, null, false, changes);
    return Verdict.of(name, Outcome.DELETED, null, name + " is deleted");
  }

  /** Has the parts removed, once no instance can still be fetching them. */
  public static void supersede(List<DatasetPart> parts, CatalogChanges changes) {
    parts.forEach(part -> leave(part.getId(), part.getChunks(), SUPERSEDED, changes));
  }

  private static void leave(String id, int chunks, Duration grace, CatalogChanges changes) {
    changes.put(EntryKind.LEFTOVER, id, new Leftover(id, chunks, changes.now() + grace.toMillis()));
  }

  /** Removes the chunks whose time has come. */
  public void tidy(CatalogChanges changes) {
    for (Leftover leftover : changes.catalog().all(EntryKind.LEFTOVER)) {
      if (leftover.getRemoveAt() <= changes.now()) {
        for (int chunk = 0; chunk < leftover.getChunks(); chunk++) {
          changes.send(ControlTopics.CHUNKS, Parts.key(leftover.getId(), chunk), null);
        }
        changes.remove(EntryKind.LEFTOVER, leftover.getId());
      }
    }
  }

  private static String rows(long count) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "row" : "rows");
  }
}
