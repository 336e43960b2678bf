package io.refinery.service.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.contracts.flow.Names;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.stored.FrozenBlock;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredReprocessing;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.value.Values;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.CatalogCodec;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.cluster.Cluster;
import io.refinery.service.dataset.DatasetMetadata;
import io.refinery.service.sink.SinkTopics;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.kafka.topic.FlowTopics;
import io.refinery.stream.version.StateLineage;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of a flow's life. Only the controller applies them. */
@Singleton
public final class FlowDecisions {
  private static final String NO_NAME = "(no name)";

  private static final Span START = new Span(0, 0);

  private final FlowCheck check;

  private final DeletedFlowOutputs deliveries;
  private final FlowDeleter deletions;

  public FlowDecisions(FlowCheck check, FlowReports reports, Cluster cluster) {
    deliveries = new DeletedFlowOutputs(cluster);
    deletions = new FlowDeleter(reports, deliveries);
    this.check = check;
  }

  /** The name under which the verdict on a record with this key is given. */
  public static String nameIn(byte @Nullable [] key) {
    String text = key == null ? "" : new String(key, UTF_8);
    return Names.isValid(text) ? text : NO_NAME;
  }

  /** Decides on a record of the control topic, whatever it holds. */
  public Verdict publish(
      byte @Nullable [] key,
      byte @Nullable [] value,
      PublishOptions terms,
      CatalogChanges changes) {
    String name = nameIn(key);
    if (value == null) {
      return deletions.delete(name, terms, changes);
    }
    String text = "";
    String project = Flow.DEFAULT_PROJECT;
    try {
      text = Documents.decode(value);
      if (text.isBlank()) {
        throw new Refusal(
            START,
            "the flow's text is empty",
            "to delete a flow, send a null value, as kcat -Z does");
      }
      Node document = FlowParameters.fill(Documents.parse(text));
      Node written = document.nearest("name");
      if (document.nearest("project") instanceof Node.Scalar named && Names.isValid(named.text())) {
        project = named.text();
      }
      if (name.equals(NO_NAME)
          && written instanceof Node.Scalar inText
          && Names.isValid(inText.text())) {
        name = inText.text();
        throw wrongKey(key, name, inText);
      }
      Flow flow = Flow.parse(text);
      if (!flow.name().equals(name)) {
        throw wrongKey(key, flow.name(), written);
      }
      return accept(
          flow,
          text,
          ProjectBlocks.usedBy(flow, flow.project(), changes.catalog()),
          null,
          terms,
          changes);
    } catch (Refusal refusal) {
      Verdict verdict = refused(name, text, refusal, changes.catalog());
      if (!name.equals(NO_NAME)) {
        remember(verdict, project, changes);
      }
      return verdict;
    }
  }

  private static Refusal wrongKey(byte @Nullable [] key, String name, Node at) {
    String found =
        key == null
            ? "the record has no key"
            : "the record's key is " + Values.quote(new String(key, UTF_8));
    return new Refusal(
        at.span(),
        found + ", but the flow is called \"" + name + "\"",
        "use the flow's name as the key, as kcat -k " + name + " does");
  }

  private Verdict accept(
      Flow flow,
      String text,
      List<FrozenBlock> blocks,
      @Nullable Integer restores,
      PublishOptions terms,
      CatalogChanges changes) {
    String name = flow.name();
    Reprocessing again = terms.again();
    Long since = again == null ? null : again.since(name, changes.now());
    StoredFlow before = findOrStart(name, changes);
    FlowDeleter.requireNoneOf(before);
    StoredFlow.Builder after = StoredFlow.newBuilder(before).setRefusal(null);
    StoredVersion latest = changes.catalog().version(name, before.getVersion());
    if (latest != null
        && since == null
        && latest.getText().equals(text)
        && ProjectBlocks.texts(latest.getBlocks()).equals(ProjectBlocks.texts(blocks))) {
      changes.put(EntryKind.FLOW, name, after.build());
      return Verdict.of(
          name,
          Outcome.UNCHANGED,
          latest.getNumber(),
          name + " is unchanged at version " + latest.getNumber());
    }
    FlowCheck.Passed passed =
        check.check(
            SinkTopics.assign(ProjectBlocks.with(flow, blocks), FlowTopics.of(before)),
            text,
            restores != null,
            !terms.trial(),
            changes.catalog());
    int number = before.getVersion() + 1;
    StoredReprocessing asked =
        since == null ? null : new StoredReprocessing(number, passed.topics(), since);
    StoredVersion version =
        passed
            .version()
            .setNumber(number)
            .setAcceptedAt(changes.now())
            .setAuthor(changes.author())
            .setRestores(restores)
            .setBlocks(blocks)
            .setStates(
                StateLineage.next(
                    latest == null ? null : Deployer.thaw(latest),
                    ProjectBlocks.with(flow, blocks)))
            .setReprocessing(asked == null && latest != null ? latest.getReprocessing() : asked)
            .build();
    if (!terms.force() && since == null) {
      deliveries.requireNoRepeat(version, changes.catalog());
    }
    if (!terms.force() && restores == null && latest != null && displaces(version, latest)) {
      throw DeclinedException.unlessForced(
          name,
          "the project %s has a flow called %s, with another source or other targets, and names are shared by all projects"
              .formatted(latest.getProject(), name),
          "replace that flow");
    }
    if (!CatalogCodec.fits(version)) {
      throw new Refusal(
          START,
          "the flow, its blocks and its schemas are too large for Kafka to store",
          "split the flow");
    }
    changes.put(EntryKind.VERSION, Catalog.versionId(name, number), version);
    changes.put(
        EntryKind.FLOW,
        name,
        after.setVersion(number).setProject(flow.project()).setMisfit(null).build());
    String message =
        name
            + " is accepted as version "
            + number
            + (restores == null ? "" : ", with the text of version " + restores);
    return Verdict.of(name, Outcome.ACCEPTED, number, message)
        .withNotes(Flows.resets(latest, ProjectBlocks.with(flow, blocks), text))
        .withNotes(Flows.additions(latest, ProjectBlocks.with(flow, blocks), text))
        .withNotes(Finding.in(text, passed.notes()))
        .withNotes(Stream.ofNullable(asked).map(Reprocessing::note).toList())
        .withNotes(delays(version, before.getPaused(), changes.catalog()));
  }

  /** Whether it is another project's flow that has met this one's name, rather than a move. */
  private static boolean displaces(StoredVersion next, StoredVersion live) {
    return !next.getProject().equals(live.getProject())
        && !(SourceUse.of(next).equals(SourceUse.of(live))
            && next.getTargets().equals(live.getTargets()));
  }

  private static List<Finding> delays(StoredVersion version, boolean paused, Catalog catalog) {
    List<Finding> notes = new ArrayList<>();
    List<String> missing =
        version.getDatasets().stream()
            .filter(name -> catalog.find(EntryKind.DATASET, name) == null)
            .toList();
    if (!missing.isEmpty()) {
      String nearest = Spelling.nearest(missing.get(0), DatasetMetadata.names(catalog));
      String fix =
          nearest == null
              ? "load it with: refinery dataset load " + missing.get(0) + " FILE"
              : "did you mean \"" + nearest + "\"?";
      notes.add(
          Finding.of("the flow waits for the dataset " + String.join(", ", missing) + "; " + fix));
    }
    if (paused) {
      notes.add(Finding.of("the flow is paused; go on with: refinery resume " + version.getFlow()));
    }
    return notes;
  }

  private static Verdict refused(String name, String text, Refusal refusal, Catalog catalog) {
    StoredFlow flow = catalog.find(EntryKind.FLOW, name);
    Integer running = flow == null || flow.getVersion() == 0 ? null : flow.getVersion();
    List<Finding> problems = Finding.in(text, refusal.problems());
    return new Verdict(
        name, Outcome.REFUSED, running, Finding.render(problems, name, text), problems, List.of());
  }

  private static void remember(Verdict refusal, String project, CatalogChanges changes) {
    List<StoredFlow> neverAccepted =
        changes.catalog().all(EntryKind.FLOW).stream()
            .filter(other -> other.getVersion() == 0 && !other.getName().equals(refusal.name()))
            .sorted(Comparator.comparingLong(StoredFlow::getRefusalRank))
            .toList();
    long rank =
        neverAccepted.isEmpty()
            ? 0
            : neverAccepted.get(neverAccepted.size() - 1).getRefusalRank() + 1;
    StoredFlow.Builder flow = StoredFlow.newBuilder(findOrStart(refusal.name(), changes));
    if (flow.getVersion() == 0) {
      flow.setProject(project);
    }
    changes.put(
        EntryKind.FLOW,
        refusal.name(),
        flow.setRefusal(refusal.message()).setRefusalRank(rank).build());
    // Data sent to the control topic by mistake must not become a failed flow for each key.
    if (neverAccepted.size() >= Limits.REFUSED_FLOWS) {
      changes.remove(EntryKind.FLOW, neverAccepted.get(0).getName());
    }
  }

  private static StoredFlow findOrStart(String name, CatalogChanges changes) {
    StoredFlow flow = changes.catalog().find(EntryKind.FLOW, name);
    if (flow != null) {
      return flow;
    }
    String incarnation = UUID.randomUUID().toString().substring(0, 8);
    return StoredFlow.newBuilder()
        .setName(name)
        .setProject(Flow.DEFAULT_PROJECT)
        .setIncarnation(incarnation)
        .build();
  }

  /** Accepts an earlier text again: that of the given version, or of the one before the latest. */
  public Verdict rollBack(String name, @Nullable Integer version, CatalogChanges changes) {
    int latest = requireAccepted(name, changes).getVersion();
    int number = version == null ? latest - 1 : version;
    StoredVersion old = changes.catalog().version(name, number);
    if (old == null) {
      throw DeclinedException.refused(
          name,
          latest == 1
              ? name + " has only version 1, so there is none to go back to"
              : name + " has no version " + number + "; choose from 1 to " + latest);
    }
    try {
      return accept(
          Flow.parse(old.getText()),
          old.getText(),
          old.getBlocks(),
          number,
          new PublishOptions(null, false, false),
          changes);
    } catch (Refusal refusal) {
      return refused(name, old.getText(), refusal, changes.catalog());
    }
  }

  public Verdict setPaused(String name, boolean paused, CatalogChanges changes) {
    StoredFlow flow = requireAccepted(name, changes);
    StoredFlow.Builder after = StoredFlow.newBuilder(flow).setPaused(paused);
    changes.put(
        EntryKind.FLOW, name, after.setResumes(flow.getResumes() + (paused ? 0 : 1)).build());
    Outcome outcome = paused ? Outcome.PAUSED : Outcome.RESUMED;
    return Verdict.of(name, outcome, flow.getVersion(), name + " is " + outcome);
  }

  private static StoredFlow requireAccepted(String name, CatalogChanges changes) {
    Flows.requireLatest(changes.catalog(), name);
    FlowDeleter.requireNoneOf(Flows.require(changes.catalog(), name));
    return Flows.require(changes.catalog(), name);
  }

  public FlowDeleter deletions() {
    return deletions;
  }
}
