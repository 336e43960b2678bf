package io.refinery.service.reject;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.RejectGroups;
import io.refinery.contracts.report.SettlementReport;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.stream.StoredReject;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.plan.Stage;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.dataset.DatasetKeys;
import io.refinery.service.flow.Flows;
import io.refinery.service.flow.TopicLookup;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.stream.kafka.FlowStreams;
import io.refinery.stream.kafka.ledger.FlowLedger;
import io.refinery.stream.kafka.ledger.LedgerMark;
import io.refinery.stream.record.SourceRecord;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What users may do about a flow's rejects, of any instance. A request that is not met is {@link
 * DeclinedException}.
 */
@Singleton
public final class RejectService {
  private final CatalogFollower follower;
  private final Flows flows;
  private final FlowStreams streams;
  private final DatasetKeys keys;
  private final TopicLookup topics;

  public RejectService(
      CatalogFollower follower,
      Flows flows,
      FlowStreams streams,
      DatasetKeys keys,
      TopicLookup topics) {
    this.follower = follower;
    this.flows = flows;
    this.streams = streams;
    this.keys = keys;
    this.topics = topics;
  }

  /**
   * The lister of open rejects, or of those that stay on record, as lines of JSON. An unknown flow
   * is declined at once.
   */
  public Consumer<Consumer<String>> list(
      String name, Selection selection, boolean settled, long limit) {
    Flows.require(follower.fresh(), name);
    return line -> {
      try (FlowLedger ledger = streams.ledger(name)) {
        long[] left = {limit};
        Predicate<String> wantsMore =
            text -> {
              line.accept(text);
              return --left[0] > 0;
            };
        if (ledger != null && settled) {
          ledger.settledRejects(
              each ->
                  !selection.includes(each.getReject())
                      || wantsMore.test(ledger.lines().line(each)));
        } else if (ledger != null) {
          ledger.openRejects(
              markOf(ledger, selection),
              each -> !selection.includes(each) || wantsMore.test(ledger.lines().line(each)));
        }
      }
    };
  }

  public RejectGroups groups(String name, Selection selection) {
    Flows.require(follower.fresh(), name);
    Grouping grouping = new Grouping();
    try (FlowLedger ledger = streams.ledger(name)) {
      if (ledger == null) {
        return grouping.report(LedgerMark.EMPTY.text());
      }
      LedgerMark asOf = markOf(ledger, selection);
      forEach(ledger, asOf, selection, grouping::add);
      return grouping.report(asOf.text());
    }
  }

  void forEachOpen(String name, Selection selection, Consumer<StoredReject> action) {
    Flows.require(follower.fresh(), name);
    try (FlowLedger ledger = ledgerOf(name)) {
      forEach(ledger, selection, action);
    }
  }

  /** Adds the values of these rejects to the dataset in which their step did not find them. */
  public Verdict allow(String name, Selection selection) {
    MissingValues values = new MissingValues(name, planOf(name));
    try (FlowLedger ledger = ledgerOf(name)) {
      forEach(ledger, selection, reject -> values.add(reject.getWhy()));
    }
    return values.addTo(keys);
  }

  /** The dataset to which each step's rejected values can be added, by the step's id. */
  public Map<String, String> references(String name) {
    Map<String, String> references = new HashMap<>();
    for (Stage stage : planOf(name).stages()) {
      String dataset = MissingValues.referenceOf(stage.step());
      if (dataset != null) {
        references.put(stage.id(), dataset);
      }
    }
    return references;
  }

  private Plan planOf(String name) {
    Flow flow = ProjectBlocks.frozen(Flows.requireLatest(follower.fresh(), name));
    return Plan.compile(flow, RowSchema.UNKNOWN, Environment.stream(Datasets.UNSEEN).published());
  }

  /** What a replay of these rejects would do that its user may not expect. */
  public List<Finding> warnings(String name, Selection selection) {
    Flow flow = ProjectBlocks.frozen(Flows.requireLatest(follower.fresh(), name));
    List<Finding> warnings =
        ReplayWarnings.ofWindows(
            flow, planOf(name), topic -> topics.isCompacted(topic).orElse(false));
    boolean[] mayBeLate = {false};
    try (FlowLedger ledger = warnings.isEmpty() ? null : streams.ledger(name)) {
      if (ledger != null) {
        ledger.openRejects(
            markOf(ledger, selection),
            each -> {
              mayBeLate[0] =
                  selection.includes(each) && !SourceRecord.of(each.getSource()).isWindow();
              return !mayBeLate[0];
            });
      }
    }
    return mayBeLate[0] ? warnings : List.of();
  }

  public SettlementReport replay(String name, Selection selection) {
    return settle(
        name, false, (ledger, all) -> forEach(ledger, selection, each -> all.choose(each, null)));
  }

  public SettlementReport discard(String name, Selection selection) {
    return settle(
        name, true, (ledger, all) -> forEach(ledger, selection, each -> all.choose(each, null)));
  }

  /** Replays the rejects that an export names, each with the record that it has there. */
  public SettlementReport replayCorrected(String name, byte[] export) {
    return replayCorrected(name, Selection.ALL, export);
  }

  /** The same, among the chosen rejects only. */
  public SettlementReport replayCorrected(String name, Selection selection, byte[] export) {
    Corrections corrections = new Corrections(name, export);
    return settle(
        name,
        false,
        (ledger, all) -> {
          Set<Corrections.Line> notOpen = new HashSet<>(corrections.lines());
          forEach(
              ledger,
              selection,
              each -> {
                Corrections.Line line = corrections.lineOf(each);
                if (line != null) {
                  notOpen.remove(line);
                  all.choose(
                      each, corrections.of(each, ledger.lines().line(each), ledger.recordBytes()));
                }
              });
          all.skip(notOpen.size());
        });
  }

  private SettlementReport settle(
      String name, boolean discard, BiConsumer<FlowLedger, RejectSettler> choosing) {
    Catalog catalog = follower.fresh();
    StoredVersion version = Flows.requireLatest(catalog, name);
    String halt = halt(name);
    if (halt != null) {
      throw DeclinedException.refused(name, "nothing was done, as " + halt);
    }
    Map<String, Integer> needed = new HashMap<>();
    for (String dataset : version.getDatasets()) {
      StoredDataset manifest = catalog.find(EntryKind.DATASET, dataset);
      if (manifest == null) {
        throw DeclinedException.refused(
            name,
            "nothing was done, as "
                + name
                + " waits for the dataset "
                + dataset
                + "; load it first");
      }
      needed.put(dataset, manifest.getVersion());
    }
    try (FlowLedger ledger = ledgerOf(name)) {
      RejectSettler settlement = new RejectSettler(ledger, discard, version.getNumber(), needed);
      choosing.accept(ledger, settlement);
      return settlement.carryOut(() -> halt(name));
    }
  }

  private @Nullable String halt(String name) {
    return switch (flows.status(name).state()) {
      case PAUSED -> name + " is paused (go on with: refinery resume " + name + ")";
      case FAILED -> name + " has failed (see why with: refinery status " + name + ")";
      case RUNNING, WAITING -> null;
    };
  }

  private FlowLedger ledgerOf(String name) {
    FlowLedger ledger = streams.ledger(name);
    if (ledger == null) {
      throw new UnavailableException(name + " has not started on this server yet; try again");
    }
    return ledger;
  }

  private static void forEach(
      FlowLedger ledger, Selection selection, Consumer<StoredReject> action) {
    forEach(ledger, markOf(ledger, selection), selection, action);
  }

  private static LedgerMark markOf(FlowLedger ledger, Selection selection) {
    LedgerMark mark = selection.asOf() == null ? ledger.mark() : LedgerMark.parse(selection.asOf());
    if (mark == null) {
      throw DeclinedException.refused("as_of", "as_of must be as a list of groups gave it");
    }
    return mark;
  }

  private static void forEach(
      FlowLedger ledger, LedgerMark asOf, Selection selection, Consumer<StoredReject> action) {
    ledger.openRejects(
        asOf,
        reject -> {
          if (selection.includes(reject)) {
            action.accept(reject);
          }
          return true;
        });
  }
}
