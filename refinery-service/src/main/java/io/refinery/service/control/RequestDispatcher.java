package io.refinery.service.control;

import io.micrometer.core.instrument.MeterRegistry;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.CommitFeed;
import io.refinery.contracts.stored.CommitPart;
import io.refinery.contracts.stored.DeleteDataset;
import io.refinery.contracts.stored.DeleteDefinition;
import io.refinery.contracts.stored.PauseFlow;
import io.refinery.contracts.stored.ProfileTopic;
import io.refinery.contracts.stored.RenameFlow;
import io.refinery.contracts.stored.ReservePart;
import io.refinery.contracts.stored.ReviseDefinition;
import io.refinery.contracts.stored.RollBackDataset;
import io.refinery.contracts.stored.RollBackFlow;
import io.refinery.contracts.stored.RunRequest;
import io.refinery.contracts.stored.SaveDefinition;
import io.refinery.contracts.stored.StoredCommand;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.IdempotentVerdicts;
import io.refinery.service.dataset.DatasetDecisions;
import io.refinery.service.flow.FlowDecisions;
import io.refinery.service.flow.FlowRenamer;
import io.refinery.service.flow.PublishOptions;
import io.refinery.service.flow.StatusTopic;
import io.refinery.service.job.RunDecisions;
import io.refinery.service.monitor.Breaches;
import io.refinery.service.profile.WatchDecisions;
import io.refinery.service.project.DefinitionDecisions;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Hands each request to the rules that govern it, and makes the verdict known. */
@Singleton
record RequestDispatcher(
    FlowDecisions flows,
    DatasetDecisions datasets,
    DefinitionDecisions definitions,
    RunDecisions runs,
    WatchDecisions watches,
    Breaches breaches,
    StatusTopic statusTopic,
    MeterRegistry meters) {
  private static final Logger LOG = Logger.getLogger(RequestDispatcher.class);

  void decide(Request request, CatalogChanges changes) {
    AuditEvent event = AuditEvent.of(request, changes.catalog());
    String key = event == null ? null : request.idempotencyKey();
    Verdict verdict = key == null ? null : IdempotentVerdicts.find(key, changes.catalog());
    if (verdict == null) {
      verdict = decideAnew(request, event, changes);
      if (key != null) {
        IdempotentVerdicts.keep(key, verdict, changes);
      }
    }
    String id = request.id();
    if (id != null) {
      changes.reply(id, verdict);
    }
  }

  private Verdict decideAnew(Request request, @Nullable AuditEvent event, CatalogChanges changes) {
    StoredCommand command = request.command();
    changes.attributeTo(request.author());
    Verdict verdict;
    try {
      VersionCheck.require(request, event, changes.catalog());
      verdict =
          command == null
              ? definitions.houseFlow(
                  flows.publish(
                      request.record().key(),
                      request.record().value(),
                      PublishOptions.in(request.record().headers()),
                      changes),
                  changes)
              : carryOut(command.getName(), command.getAction(), changes);
    } catch (DeclinedException declined) {
      verdict = declined.verdict();
    } catch (RuntimeException | StackOverflowError defect) {
      // Meeting the same request again would stop every request behind it for good.
      LOG.error("A request could not be decided", defect);
      verdict =
          DeclinedException.refused(
                  request.name(),
                  "Refinery broke on this request; the server's log has the details")
              .verdict();
    }
    // A mistyped command is news only to whoever gave it.
    if (command == null || (concernsFlow(command) && verdict.version() != null)) {
      statusTopic.announce(verdict, changes);
      meters
          .counter("refinery.control.verdicts", "outcome", verdict.outcome().toString())
          .increment();
    }
    if (event != null) {
      event.record(verdict, changes);
    }
    return verdict;
  }

  private static boolean concernsFlow(StoredCommand command) {
    return command.getAction() instanceof PauseFlow
        || command.getAction() instanceof RollBackFlow
        || command.getAction() instanceof RenameFlow;
  }

  private Verdict carryOut(String name, Object action, CatalogChanges changes) {
    if (action instanceof PauseFlow pause) {
      return flows.setPaused(name, pause.getPaused(), changes);
    } else if (action instanceof RollBackFlow rollback) {
      return definitions.houseFlow(flows.rollBack(name, rollback.getVersion(), changes), changes);
    } else if (action instanceof RenameFlow rename) {
      Verdict verdict = FlowRenamer.apply(name, rename.getTo(), changes);
      // Whoever follows the old name's key hears that it has ended.
      statusTopic.announce(Verdict.of(name, verdict.outcome(), null, verdict.message()), changes);
      return verdict;
    } else if (action instanceof ReservePart reserve) {
      return datasets.reserve(name, reserve, changes);
    } else if (action instanceof CommitPart commit) {
      return datasets.commit(name, commit, changes);
    } else if (action instanceof CommitFeed read) {
      return datasets.commit(name, read, changes);
    } else if (action instanceof RollBackDataset rollback) {
      return datasets.rollBack(name, rollback, changes);
    } else if (action instanceof RunRequest request) {
      return runs.carryOut(name, request, changes);
    } else if (action instanceof ProfileTopic profile) {
      return watches.request(name, profile.getWanted(), changes);
    } else if (action instanceof DeleteDataset delete) {
      return datasets.delete(name, delete.getForced(), changes);
    } else if (action instanceof SaveDefinition save) {
      return definitions.save(name, save, changes);
    } else if (action instanceof ReviseDefinition revise) {
      return definitions.revise(name, revise, changes);
    } else if (action instanceof DeleteDefinition delete) {
      return definitions.delete(name, delete, changes);
    }
    throw new IllegalArgumentException("there is no rule for " + action);
  }

  void takeOver() {
    statusTopic.forgetAnnounced();
    runs.takeOver();
    breaches.takeOver();
  }

  /** Adds what follows from the decisions so far, and from the time. */
  void conclude(CatalogChanges changes) {
    flows.deletions().conclude(changes).forEach(verdict -> statusTopic.announce(verdict, changes));
    runs.advance(changes);
    watches.conclude(changes);
    breaches.conclude(changes);
    statusTopic.announceStates(changes);
  }

  void tidy(CatalogChanges changes) {
    flows.deletions().tidy(changes);
    datasets.tidy(changes);
    IdempotentVerdicts.tidy(changes);
  }
}
