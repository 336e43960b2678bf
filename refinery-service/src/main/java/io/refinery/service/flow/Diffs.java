package io.refinery.service.flow;

import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.DiffReport;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.stored.FrozenBlock;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.diff.Comparison;
import io.refinery.service.diff.SourceRecords;
import io.refinery.service.sample.TopicSampler;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.operator.SourceReaders;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.FlowVersion;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries a flow's next text beside its live version, on any instance. Nothing is written. */
@Singleton
public record Diffs(
    CatalogFollower follower,
    FlowCheck check,
    TopicSampler recent,
    Datasets datasets,
    RecordFormats formats) {

  /** A text that publishing would refuse is {@link DeclinedException} here too. */
  public DiffReport diff(String name, byte[] bytes, int records) {
    if (records < 1 || records > Limits.DIFF_RECORDS) {
      throw DeclinedException.refused(
          name, "the number of records is from 1 to " + Limits.DIFF_RECORDS);
    }
    Catalog catalog = follower.fresh();
    DeclinedException.unlessValid(name);
    StoredFlow known = catalog.find(EntryKind.FLOW, name);
    StoredVersion live = known == null ? null : catalog.version(name, known.getVersion());
    String text = "";
    try {
      text = Documents.decode(bytes);
      Flow flow = Flow.parse(text);
      if (!flow.name().equals(name)) {
        throw new Refusal(
            flow.node().nearest("name").span(),
            "this is not the flow \"" + name + "\"",
            "compare it under its own name");
      }
      List<FrozenBlock> blocks = ProjectBlocks.usedBy(flow, flow.project(), catalog);
      FlowCheck.Passed passed = check.rehearse(ProjectBlocks.with(flow, blocks), text, catalog);
      passed.version().setBlocks(blocks);
      return compare(live, passed, records);
    } catch (Refusal refusal) {
      throw DeclinedException.refused(name, text, refusal);
    } catch (UnavailableException away) {
      throw new UnavailableException("the records cannot be read, as " + away.getMessage(), away);
    }
  }

  private DiffReport compare(@Nullable StoredVersion live, FlowCheck.Passed passed, int records) {
    int liveNumber = live == null ? 0 : live.getNumber();
    StoredVersion next = passed.version().setNumber(liveNumber + 1).setAcceptedAt(0).build();
    List<SourceUse> sources = SourceUse.of(next);
    List<SourceUse> liveSources = live == null ? sources : SourceUse.of(live);
    String topics = describe(sources);
    Environment environment = environment();
    Comparison.Side before = live == null ? null : side(live, environment);
    Comparison.Side after = side(next, environment);
    // The records of a source that the edit takes away are among those that change.
    List<SourceUse> dropped =
        sources.size() == 1 && liveSources.size() == 1
            ? List.of()
            : liveSources.stream()
                .filter(
                    old ->
                        sources.stream()
                            .noneMatch(
                                kept ->
                                    kept.name().equals(old.name())
                                        || kept.subscription().mayOverlap(old.subscription())))
                .toList();
    List<SourceRecord> sample =
        SourceRecords.recent(
            Stream.concat(sources.stream(), dropped.stream()).toList(), records, recent);
    List<Finding> notes = new ArrayList<>(Finding.in(next.getText(), passed.notes()));
    if (sample.isEmpty()) {
      notes.add(
          Finding.of(
              sources.size() == 1 && sources.get(0).subscription().topics().size() == 1
                  ? "the topic " + topics + " has no records to try"
                  : "there are no records to try in " + topics));
    } else if (dropped.isEmpty() && !topics.equals(describe(liveSources))) {
      notes.add(
          Finding.of("the source changes, so both versions were tried on records of " + topics));
    }
    List<Finding> resets =
        live == null ? List.of() : Flows.resets(live, ProjectBlocks.frozen(next), next.getText());
    return new Comparison(before, after, sample).report(liveNumber, resets, notes);
  }

  private static String describe(List<SourceUse> sources) {
    return sources.stream()
        .map(source -> source.subscription().describe())
        .distinct()
        .collect(Collectors.joining(", "));
  }

  /** With a clock that stands still, so that now() alone is no change. */
  public Environment environment() {
    return new Environment(
        Environment.Mode.STREAM, datasets, Clock.fixed(Instant.now(), ZoneOffset.UTC));
  }

  public Comparison.Side side(StoredVersion stored, Environment environment) {
    for (String dataset : stored.getDatasets()) {
      if (datasets.find(dataset) == null) {
        throw DeclinedException.refused(
            stored.getFlow(),
            "the flow cannot be tried without the dataset "
                + dataset
                + "; "
                + datasets.fixForMissing(dataset));
      }
    }
    FlowVersion version = Deployer.thaw(stored);
    Plan plan = Plan.compile(version.flow(), RowSchema.UNKNOWN, environment.published());
    plan.observations().recall(version.observations());
    return new Comparison.Side(version.flow(), plan, new SourceReaders(version, formats));
  }
}
