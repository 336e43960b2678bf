package io.refinery.service.dataset;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.stored.StoredColumn;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredJob;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.project.DefinitionDecisions;
import io.refinery.service.project.Definitions;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SavedFlow;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The flows, jobs and drafts that read a dataset, and what they need of it. */
final class DatasetUsers {
  private DatasetUsers() {}

  static List<StoredVersion> flows(String name, Catalog catalog) {
    return catalog.latestVersions().stream()
        .filter(flow -> flow.getDatasets().contains(name))
        .toList();
  }

  /** What is tracked of a job outlasts its definition until the end of a transaction. */
  static List<StoredJob> jobs(String name, Catalog catalog) {
    return catalog.all(EntryKind.JOB).stream()
        .filter(
            job ->
                job.getDatasets().contains(name)
                    && Definitions.find(catalog, "job", job.getProject(), job.getName()) != null)
        .toList();
  }

  /** The jobs and drafts that read it. */
  static List<SavedFlow> saved(String name, Catalog catalog) {
    return SavedFlow.mentioning(name, catalog).stream()
        .filter(each -> each.reads(name, catalog))
        .toList();
  }

  static void requireNone(String name, boolean forced, Catalog catalog) {
    List<String> users =
        Stream.concat(
                flows(name, catalog).stream().map(StoredVersion::getFlow),
                jobs(name, catalog).stream()
                    .map(
                        job ->
                            "the job %s in the project %s"
                                .formatted(job.getName(), job.getProject())))
            .toList();
    List<String> drafts =
        saved(name, catalog).stream().filter(SavedFlow::isDraft).map(SavedFlow::title).toList();
    if (!users.isEmpty()) {
      throw DeclinedException.refused(
          name,
          "%s is in use by %s; first edit or delete %s"
              .formatted(name, String.join(", ", users), users.size() == 1 ? "that" : "those"));
    } else if (!drafts.isEmpty() && !forced) {
      throw DeclinedException.unlessForced(
          name,
          name + " is in use by " + DefinitionDecisions.some(drafts),
          "delete it all the same");
    }
  }

  /** Who asks for a dataset to be replaced, which settles what may stand in the way. */
  enum Asker {
    PERSON,
    RUN,
    TOPIC
  }

  /** Declines a version that would take away what the dataset's readers need. */
  static void requireFit(
      StoredDataset before,
      List<StoredColumn> columns,
      long rows,
      Asker asker,
      boolean forced,
      Catalog catalog) {
    requireColumnsInUse(before, columns, catalog);
    if (asker == Asker.TOPIC || (asker == Asker.PERSON && forced)) {
      return;
    }
    String name = before.getName();
    List<SavedFlow> saved =
        saved(name, catalog).stream()
            .filter(each -> asker == Asker.PERSON || !each.isTrial())
            .toList();
    List<String> readers =
        Stream.concat(
                flows(name, catalog).stream().map(flow -> "the flow " + flow.getFlow()),
                saved.stream().map(SavedFlow::title))
            .toList();
    if (rows == 0 && DatasetMetadata.rows(before.getParts()) > 0 && !readers.isEmpty() && !forced) {
      String reason =
          "%s is not replaced, as that would leave no rows for %s"
              .formatted(name, DefinitionDecisions.some(readers));
      throw asker == Asker.PERSON
          ? DeclinedException.unlessForced(name, reason, "empty it all the same")
          : DeclinedException.refused(
              name, reason + "; if that is meant, give the job allow_empty: true");
    }
    for (SavedFlow user : saved) {
      String misfit = misfit(user, before, columns, catalog);
      if (misfit != null) {
        String reason =
            "%s is not replaced, as %s could not use the new rows:\n%s"
                .formatted(name, user.title(), misfit);
        throw DeclinedException.refused(
            name,
            asker == Asker.PERSON
                ? reason + "\n" + DeclinedException.byForce("replace it all the same")
                : reason);
      }
    }
  }

  private static @Nullable String misfit(
      SavedFlow user, StoredDataset before, List<StoredColumn> columns, Catalog catalog) {
    String name = before.getName();
    Datasets asItIs = only(name, before.getColumns());
    String misfit = user.newProblem(catalog, asItIs, catalog, only(name, columns));
    List<String> lost = lost(before, columns);
    return misfit == null && !lost.isEmpty() && user.joinsEveryColumnOf(name, catalog, asItIs)
        ? joinNeeds(lost)
        : misfit;
  }

  private static List<String> lost(StoredDataset before, List<StoredColumn> columns) {
    RowSchema next = DatasetMetadata.rowSchema(columns);
    return before.getColumns().stream()
        .map(StoredColumn::getName)
        .filter(column -> next.find(column) == null)
        .toList();
  }

  private static String joinNeeds(List<String> lost) {
    return "its join adds %s; name the join's columns first, without %s"
        .formatted(String.join(", ", lost), lost.size() == 1 ? "that one" : "those");
  }

  private static void requireColumnsInUse(
      StoredDataset before, List<StoredColumn> columns, Catalog catalog) {
    String name = before.getName();
    List<String> lost = lost(before, columns);
    Datasets asItIs = only(name, before.getColumns());
    for (StoredVersion user : flows(name, catalog)) {
      if (misfit(user, asItIs) != null) {
        continue;
      }
      String misfit = misfit(user, only(name, columns));
      if (misfit == null && !lost.isEmpty() && compile(user, asItIs).takesEveryColumnOf(name)) {
        misfit = joinNeeds(lost);
      }
      if (misfit != null) {
        throw DeclinedException.refused(
            name,
            "%s is not replaced, as the flow %s could not use the new rows:\n%s"
                .formatted(name, user.getFlow(), misfit));
      }
    }
  }

  /** A flow that was accepted before its dataset came has only now met the dataset's columns. */
  static List<Finding> recheck(String name, CatalogChanges changes) {
    Catalog catalog = changes.catalog();
    List<String> unfit = new ArrayList<>();
    for (StoredVersion user : flows(name, catalog)) {
      StoredFlow flow = Objects.requireNonNull(catalog.find(EntryKind.FLOW, user.getFlow()));
      String misfit = misfit(user, DatasetMetadata.forChecking(catalog));
      if (!Objects.equals(misfit, flow.getMisfit())) {
        changes.put(
            EntryKind.FLOW, flow.getName(), StoredFlow.newBuilder(flow).setMisfit(misfit).build());
      }
      if (misfit != null) {
        unfit.add("the flow " + flow.getName() + " goes on waiting:\n" + misfit);
      }
    }
    return unfit.isEmpty() ? List.of() : List.of(Finding.of(String.join("\n", unfit)));
  }

  private static Datasets only(String name, List<StoredColumn> columns) {
    return wanted -> wanted.equals(name) ? DatasetMetadata.withoutRows(columns) : Dataset.UNSEEN;
  }

  private static Plan compile(StoredVersion user, Datasets datasets) {
    return Plan.compile(
        ProjectBlocks.frozen(user), RowSchema.UNKNOWN, Environment.stream(datasets).published());
  }

  private static @Nullable String misfit(StoredVersion user, Datasets datasets) {
    try {
      compile(user, datasets);
      return null;
    } catch (Refusal refusal) {
      return Finding.render(
          Finding.in(user.getText(), refusal.problems()), user.getFlow(), user.getText());
    }
  }
}
