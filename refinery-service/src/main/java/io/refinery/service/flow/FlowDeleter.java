package io.refinery.service.flow;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.stored.Retirement;
import io.refinery.contracts.stored.StoredDeletion;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.stream.kafka.UnfinishedWork;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Deletes flows. One that has windows or reads changes first stops reading and writes what it
 * holds, which the catalog shows as a deletion under way, so that it goes on after a crash.
 */
public final class FlowDeleter {
  private static final Logger LOG = Logger.getLogger(FlowDeleter.class);
  private static final Duration PATIENCE = Duration.ofSeconds(45);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);
  private static final Duration RETIREMENT = Duration.ofDays(1);

  private final FlowReports reports;
  private final DeletedFlowOutputs deliveries;

  FlowDeleter(FlowReports reports, DeletedFlowOutputs deliveries) {
    this.reports = reports;
    this.deliveries = deliveries;
  }

  static boolean isUnderWay(StoredFlow flow) {
    return flow.getDeletion() != null && flow.getDeletion().getRefusal() == null;
  }

  static void requireNoneOf(StoredFlow flow) {
    if (isUnderWay(flow)) {
      throw DeclinedException.refused(
          flow.getName(),
          flow.getName() + " is being deleted; try again once it has written what it holds");
    }
  }

  Verdict delete(String name, PublishOptions terms, CatalogChanges changes) {
    StoredFlow flow = Flows.require(changes.catalog(), name);
    if (flow.getVersion() == 0 || terms.trial()) {
      return remove(flow, UnfinishedWork.NONE, changes);
    }
    UnfinishedWork remains = remainsOf(name, terms.force());
    String objection = terms.force() ? null : objection(name, remains);
    if (objection != null) {
      throw DeclinedException.refused(name, objection);
    } else if (!remains.needsDraining()
        || remains.obstacle() != null
        || (terms.force() && isUnderWay(flow))) {
      return remove(flow, remains, changes);
    }
    if (!isUnderWay(flow)) {
      changes.put(
          EntryKind.FLOW,
          name,
          StoredFlow.newBuilder(flow).setDeletion(new StoredDeletion(terms.force(), null)).build());
    }
    List<Finding> notes = notes(name, remains, changes.catalog());
    if (remains.hasWindows()) {
      notes.add(
          Finding.of(
              terms.force()
                  ? "its open windows are written as they stand, unless it fails on one"
                  : "its open windows are written as they stand"));
    }
    return Verdict.of(
            name,
            Outcome.DELETING,
            flow.getVersion(),
            name + " is deleted once it has written its " + remains.held())
        .withNotes(notes);
  }

  /** Declines as a deletion without force would. */
  void requireNoLoss(String name) {
    String objection = objection(name, remainsOf(name, false));
    if (objection != null) {
      throw DeclinedException.refused(name, objection);
    }
  }

  /** A flow whose ledger cannot be read must still be deletable. */
  private UnfinishedWork remainsOf(String name, boolean force) {
    try {
      return reports.streams().remains(name);
    } catch (KafkaException unreadable) {
      if (force) {
        return new UnfinishedWork(0, true, false, false, null);
      }
      throw DeclinedException.unlessForced(
          name,
          "%s is not deleted, as its open rejects and windows cannot be looked up (%s)"
              .formatted(name, unreadable.getMessage()),
          "delete it all the same");
    }
  }

  /** The verdict on a deletion once it has ended, which any instance can wait for. */
  static Verdict await(Verdict verdict, CatalogFollower follower) {
    String name = verdict.name();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (verdict.outcome() == Outcome.DELETING) {
      StoredFlow flow = follower.fresh().find(EntryKind.FLOW, name);
      if (flow == null || flow.getDeletion() == null) {
        return Verdict.of(name, Outcome.DELETED, null, name + " is deleted")
            .withNotes(verdict.notes());
      } else if (!isUnderWay(flow)) {
        throw DeclinedException.refused(name, flow.getDeletion().getRefusal());
      } else if (Instant.now().isAfter(deadline)) {
        throw new Rollout.Overdue(
            name
                + " is still writing what it holds, and is deleted when it has; to drop the rest, delete it again by force");
      }
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }
    return verdict;
  }

  private static @Nullable String objection(String name, UnfinishedWork remains) {
    List<String> losses = new ArrayList<>();
    if (remains.openRejects() > 0) {
      losses.add("it has " + rejects(remains) + ", which could no longer be replayed");
    }
    if (remains.needsDraining() && remains.obstacle() != null) {
      losses.add("it cannot write its " + remains.held() + " (" + remains.obstacle() + ")");
    }
    return losses.isEmpty()
        ? null
        : "%s is not deleted, as %s; %s"
            .formatted(
                name,
                String.join(", and ", losses),
                DeclinedException.byForce("delete it all the same"));
  }

  private static String rejects(UnfinishedWork remains) {
    return String.format(
        Locale.ROOT,
        "%,d open %s",
        remains.openRejects(),
        remains.openRejects() == 1 ? "reject" : "rejects");
  }

  /** Ends the deletions that have come far enough, and gives the verdict on each. */
  public List<Verdict> conclude(CatalogChanges changes) {
    List<Verdict> verdicts = new ArrayList<>();
    for (StoredFlow flow : changes.catalog().all(EntryKind.FLOW)) {
      try {
        UnfinishedWork remains =
            isUnderWay(flow) ? reports.streams().remains(flow.getName()) : null;
        if (remains != null && (!remains.needsDraining() || remains.obstacle() != null)) {
          verdicts.add(finish(flow, remains, changes));
        }
      } catch (KafkaException | UnavailableException away) {
        LOG.debugf(away, "The deletion of %s has to wait", flow.getName());
      }
    }
    return verdicts;
  }

  private Verdict finish(StoredFlow flow, UnfinishedWork remains, CatalogChanges changes) {
    String name = flow.getName();
    String objection = flow.getDeletion().getForced() ? null : objection(name, remains);
    if (objection == null) {
      return remove(flow, remains, changes);
    }
    // Going on would write the rest of each window as a second row.
    String refusal = objection.replace(" is not deleted,", " is paused and not deleted,");
    changes.put(
        EntryKind.FLOW,
        name,
        StoredFlow.newBuilder(flow)
            .setPaused(true)
            .setDeletion(new StoredDeletion(false, refusal))
            .build());
    return Verdict.of(name, Outcome.REFUSED, flow.getVersion(), refusal);
  }

  private Verdict remove(StoredFlow flow, UnfinishedWork remains, CatalogChanges changes) {
    String name = flow.getName();
    Catalog catalog = changes.catalog();
    if (remains.hasWritten()) {
      deliveries.remember(name, changes);
    }
    if (flow.getVersion() > 0) {
      changes.put(
          EntryKind.RETIREMENT,
          flow.getIncarnation(),
          new Retirement(
              FlowTopics.of(flow).firstName(),
              flow.getIncarnation(),
              changes.now(),
              reports.sinks().settingsOf(flow, catalog)));
    }
    List<Finding> notes = notes(name, remains, catalog);
    if (remains.needsDraining()) {
      notes.add(Finding.of("its " + remains.held() + " are dropped unwritten"));
    }
    // The catalog shows each change at once, and all of the above needs the versions.
    changes.remove(EntryKind.FLOW, name);
    RejectsTopics.forget(flow, changes);
    catalog
        .versions(name)
        .forEach(
            version ->
                changes.remove(EntryKind.VERSION, Catalog.versionId(name, version.getNumber())));
    return Verdict.of(name, Outcome.DELETED, null, name + " is deleted").withNotes(notes);
  }

  private static List<Finding> notes(String name, UnfinishedWork remains, Catalog catalog) {
    List<Finding> notes = new ArrayList<>();
    if (catalog.versions(name).stream().anyMatch(version -> !version.getSinks().isEmpty())) {
      notes.add(Finding.of("its sinks stop once they have written the rows that are waiting"));
    }
    for (FlowDependencies.Reader reader : new FlowDependencies(catalog, name).readersOf(name)) {
      notes.add(
          Finding.of(
              reader.flow()
                  + " goes on reading the topic "
                  + reader.output().getTopic()
                  + ", which "
                  + name
                  + " no longer writes"));
    }
    if (remains.openRejects() > 0) {
      notes.add(
          Finding.of(
              "this drops %s; a copy stays in %s until it expires"
                  .formatted(
                      rejects(remains), String.join(" or ", RejectsTopics.of(name, catalog)))));
    }
    return notes;
  }

  public void tidy(CatalogChanges changes) {
    for (Retirement retirement : changes.catalog().all(EntryKind.RETIREMENT)) {
      if (retirement.getDeletedAt() + RETIREMENT.toMillis() < changes.now()) {
        changes.remove(EntryKind.RETIREMENT, retirement.getIncarnation());
      }
    }
  }
}
