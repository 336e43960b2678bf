package io.refinery.service.flow;

import io.refinery.contracts.Topics;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.report.Verdict.Outcome;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.monitor.Breaches;
import io.refinery.service.project.DefinitionDecisions;
import io.refinery.service.project.Definitions;
import io.refinery.service.project.DraftRules;
import io.refinery.service.project.YamlEditor;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.kafka.topic.FlowTopics;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a flow another name, in one transaction with all that names it. Its group, its ledger and
 * its sinks keep the names that they have in Kafka, so nothing is read or written again.
 */
public final class FlowRenamer {
  private static final String IN_SOURCE = "(source|sources\\..+)\\.flow";

  private final String from;
  private final String to;
  private final CatalogChanges changes;
  private final Catalog catalog;
  private final List<String> readers = new ArrayList<>();

  private FlowRenamer(String from, String to, CatalogChanges changes) {
    this.from = from;
    this.to = to;
    this.changes = changes;
    catalog = changes.catalog();
  }

  public static Verdict apply(String from, String to, CatalogChanges changes) {
    return new FlowRenamer(from, to, changes).apply();
  }

  private Verdict apply() {
    StoredVersion latest = Flows.requireLatest(catalog, from);
    StoredFlow before = Flows.require(catalog, from);
    FlowTopics topics = FlowTopics.of(before);
    FlowDeleter.requireNoneOf(before);
    requireRoom(latest);
    boolean keepsRejects = isRead(topics.rejects());
    StoredFlow after =
        StoredFlow.newBuilder(before)
            .setName(to)
            .setFirstName(topics.firstName())
            .setRejectsTopic(keepsRejects ? topics.rejects() : null)
            .build();
    RejectsTopics.remember(before, latest, changes);
    changes.remove(EntryKind.FLOW, from);
    changes.put(EntryKind.FLOW, to, after);
    catalog.all(EntryKind.VERSION).forEach(this::reword);
    catalog.all(EntryKind.DATASET_FEED).forEach(this::reword);
    catalog
        .all(EntryKind.DEFINITION)
        .forEach(definition -> reword(definition, before.getProject()));
    Breaches.rename(from, to, changes);

    List<Finding> notes = new ArrayList<>();
    notes.add(Finding.of("write name: " + to + " in any file of the flow that you keep"));
    if (!readers.isEmpty()) {
      notes.add(
          Finding.of(
              "the source of %s now names %s".formatted(DefinitionDecisions.some(readers), to)));
    }
    notes.add(
        Finding.of(
            keepsRejects
                ? "its rejects still go to " + topics.rejects() + ", as that topic is read"
                : "its rejects now go to %s; the earlier ones stay in %s, and open ones stay open"
                    .formatted(Topics.rejects(to), topics.rejects())));
    return Verdict.of(to, Outcome.RENAMED, before.getVersion(), from + " is now called " + to)
        .withNotes(notes);
  }

  /** Comes before any change, as a refusal takes none back. */
  private void requireRoom(StoredVersion latest) {
    if (catalog.version(to, 1) != null) {
      throw DeclinedException.refused(
          from,
          from.equals(to)
              ? "the flow is called " + to + " already"
              : "a flow is called "
                  + to
                  + " already, here or in another project; choose another name");
    } else if (Definitions.find(catalog, DraftRules.KIND, latest.getProject(), to) != null) {
      throw DeclinedException.refused(
          from,
          "a draft is called "
              + to
              + ", and publishing it would replace this flow; delete it, or choose another name");
    }
    String text = YamlEditor.of(latest.getText(), this::inOwnText);
    try {
      List<Problem> problems =
          new FlowDependencies(catalog, from)
              .problemsOf(Flow.parse(text), SourceUse.of(latest), latest.getTargets());
      if (!problems.isEmpty()) {
        throw new Refusal(problems);
      }
    } catch (Refusal refusal) {
      throw DeclinedException.refused(from, text, refusal);
    }
  }

  private boolean isRead(String topic) {
    return catalog.latestVersions().stream().anyMatch(version -> SourceUse.anyReads(version, topic))
        || catalog.all(EntryKind.DATASET_FEED).stream()
            .anyMatch(feed -> feed.getFollows() && feed.getTopic().getTopic().equals(topic));
  }

  /** Earlier versions change too, so that a rollback finds the names that hold now. */
  private void reword(StoredVersion version) {
    String flow = version.getFlow();
    int number = version.getNumber();
    if (flow.equals(from)) {
      changes.remove(EntryKind.VERSION, Catalog.versionId(from, number));
      changes.put(
          EntryKind.VERSION,
          Catalog.versionId(to, number),
          StoredVersion.newBuilder(version)
              .setFlow(to)
              .setText(YamlEditor.of(version.getText(), this::inOwnText))
              .build());
    } else if (SourceUse.of(version).stream().anyMatch(source -> from.equals(source.flow()))) {
      List<SourceUse> sources = SourceUse.of(version).stream().map(this::renamed).toList();
      changes.put(
          EntryKind.VERSION,
          Catalog.versionId(flow, number),
          SourceUse.store(sources, StoredVersion.newBuilder(version))
              .setText(YamlEditor.of(version.getText(), inReader(IN_SOURCE)))
              .build());
      if (number == Flows.require(catalog, flow).getVersion()) {
        readers.add("the flow " + flow);
      }
    }
  }

  private void reword(StoredFeed feed) {
    String source = YamlEditor.of(feed.getSource(), inReader("flow"));
    if (!source.equals(feed.getSource())) {
      changes.put(
          EntryKind.DATASET_FEED,
          feed.getName(),
          StoredFeed.newBuilder(feed).setSource(source).build());
      readers.add("the dataset " + feed.getName());
    }
  }

  private void reword(StoredDefinition definition, String project) {
    String kind = definition.getKind();
    String name = definition.getName();
    boolean isDraft = kind.equals(DraftRules.KIND);
    boolean isOwnDraft = isDraft && name.equals(from) && definition.getProject().equals(project);
    if (!isDraft && !kind.equals("job")) {
      return;
    }
    String before = isDraft ? DraftRules.flowOf(definition) : definition.getText();
    String after =
        YamlEditor.of(before, isOwnDraft ? this::inOwnText : inReader("(flow\\.)?" + IN_SOURCE));
    if (isOwnDraft) {
      changes.remove(EntryKind.DEFINITION, Definitions.id(kind, project, from));
      name = to;
    } else if (after.equals(before)) {
      return;
    } else {
      readers.add("the " + kind + " " + name);
    }
    changes.put(
        EntryKind.DEFINITION,
        Definitions.id(kind, definition.getProject(), name),
        StoredDefinition.newBuilder(definition)
            .setName(name)
            .setVersion(definition.getVersion() + 1)
            .setText(isDraft ? DraftRules.withFlow(definition, after) : after)
            .build());
  }

  private String inOwnText(String path, String value) {
    return path.equals("name") ? to : value;
  }

  private YamlEditor.Rule inReader(String paths) {
    return (path, value) -> value.equals(from) && path.matches(paths) ? to : value;
  }

  private SourceUse renamed(SourceUse source) {
    return from.equals(source.flow())
        ? new SourceUse(source.name(), source.subscription(), source.format(), to)
        : source;
  }
}
