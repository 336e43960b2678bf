package io.refinery.service.control;

import io.refinery.contracts.report.AuditEntry;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.CancelRun;
import io.refinery.contracts.stored.CommitFeed;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.DeleteDataset;
import io.refinery.contracts.stored.DeleteDefinition;
import io.refinery.contracts.stored.PauseFlow;
import io.refinery.contracts.stored.ProfileTopic;
import io.refinery.contracts.stored.QueueRun;
import io.refinery.contracts.stored.RenameFlow;
import io.refinery.contracts.stored.RollBackDataset;
import io.refinery.contracts.stored.RollBackFlow;
import io.refinery.contracts.stored.RunRequest;
import io.refinery.contracts.stored.SaveDefinition;
import io.refinery.contracts.stored.StoredCommand;
import io.refinery.service.audit.AuditTrail;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.flow.FlowDecisions;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A request as the audit trail words it. Its entry is written in the transaction that decides it.
 *
 * @param before the project that the thing was in, which a deletion would no longer tell
 */
record AuditEvent(String verb, String kind, @Nullable String before) {
  private static final String FLOW = "flow";
  private static final String DATASET = "dataset";

  /** Null for the server's own bookkeeping, and for drafts, which are saved as people type. */
  static @Nullable AuditEvent of(Request request, Catalog catalog) {
    StoredCommand command = request.command();
    if (command == null) {
      String name = FlowDecisions.nameIn(request.record().key());
      return on(request.record().value() == null ? "delete" : "publish", FLOW, name, catalog);
    }
    Object action = command.getAction();
    String name = command.getName();
    if (action instanceof PauseFlow pause) {
      return on(pause.getPaused() ? "pause" : "resume", FLOW, name, catalog);
    } else if (action instanceof RollBackFlow) {
      return on("roll back", FLOW, name, catalog);
    } else if (action instanceof RenameFlow) {
      return on("rename " + name + " to", FLOW, name, catalog);
    } else if (action instanceof CommitPart commit) {
      return on(commit.getAddTo() == null ? "load" : "add to", DATASET, name, catalog);
    } else if (action instanceof CommitFeed read && read.getRefreshes() == null) {
      return on("load", DATASET, name, catalog);
    } else if (action instanceof RollBackDataset) {
      return on("roll back", DATASET, name, catalog);
    } else if (action instanceof DeleteDataset) {
      return on("delete", DATASET, name, catalog);
    } else if (action instanceof SaveDefinition save && !save.getKind().equals("draft")) {
      return new AuditEvent("save", save.getKind(), save.getProject());
    } else if (action instanceof DeleteDefinition delete) {
      return new AuditEvent("delete", delete.getKind(), delete.getProject());
    } else if (action instanceof RunRequest run && run.getAction() instanceof QueueRun) {
      return new AuditEvent("run", "job", run.getProject());
    } else if (action instanceof RunRequest run && run.getAction() instanceof CancelRun) {
      return new AuditEvent("cancel", "job", run.getProject());
    } else if (action instanceof ProfileTopic profile) {
      return new AuditEvent(profile.getWanted() ? "profile" : "stop profiling", "topic", null);
    }
    return null;
  }

  private static AuditEvent on(String verb, String kind, String name, Catalog catalog) {
    return new AuditEvent(verb, kind, projectOf(kind, name, catalog));
  }

  void record(Verdict verdict, CatalogChanges changes) {
    String after = projectOf(kind, verdict.name(), changes.catalog());
    AuditEntry entry =
        new AuditEntry(
            Instant.ofEpochMilli(changes.now()).toString(),
            changes.author(),
            verb + " " + kind,
            after == null ? before : after,
            verdict.name(),
            verdict.version(),
            verdict.outcome().toString());
    changes.send(ControlTopics.AUDIT, entry.name(), AuditTrail.encode(entry));
  }

  private static @Nullable String projectOf(String kind, String name, Catalog catalog) {
    return switch (kind) {
      case FLOW -> catalog.projectOfFlow(name);
      case DATASET -> catalog.projectOfDataset(name);
      default -> null;
    };
  }
}
