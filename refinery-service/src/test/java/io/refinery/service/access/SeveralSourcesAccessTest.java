package io.refinery.service.access;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.stored.StoredFlow;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.gate.AccessDeniedException;
import io.refinery.service.gate.Caller;
import io.refinery.service.usage.SourceUse;
import io.refinery.stream.version.Subscription;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The project hr hides a column of the topics that start with "staff.", and writes "people". */
class SeveralSourcesAccessTest {
  private static final String HIDING =
      "{name: hide, project: hr, source: {topic_pattern: 'staff[.].*'}, steps: [{op: mask, column: mail}], targets: [{topic: people}]}";

  private final Catalog catalog = published(HIDING);
  private final ResourceAuthorizer shopEditor =
      new ResourceAuthorizer(new Caller("ann", List.of("shop:editor")), catalog);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sources: {a: {topic: open}, b: {topic: people}}",
        "source: {topics: [open, staff.eu]}",
        "source: {topic_pattern: 'peo.*'}",
        "source: {topic_pattern: '.*[.]eu'}",
        "source: {topic_pattern: 'x?staff.*'}"
      })
  void noSourceShowsWhatAnotherProjectWritesOrHides(String sources) {
    assertThatThrownBy(() -> shopEditor.toPreview(flow(sources), "shop"))
        .isInstanceOf(AccessDeniedException.class);
  }

  @Test
  void aPatternThatMatchesNothingOfOthersMayBeTriedButOnlyAServersEditorPublishesIt() {
    Flow flow = flow("source: {topic_pattern: 'orders[.].*'}");

    assertThatCode(() -> shopEditor.toPreview(flow, "shop")).doesNotThrowAnyException();
    assertThatThrownBy(() -> shopEditor.toRun(flow, "shop"))
        .hasMessageContaining("editor on the whole server");
  }

  @Test
  void aProjectsEditorEditsAFlowWhosePatternIsPublished() {
    ResourceAuthorizer own =
        new ResourceAuthorizer(new Caller("bo", List.of("hr:editor")), catalog);

    assertThatCode(() -> own.toRun(Flow.parse(HIDING), "hr")).doesNotThrowAnyException();
  }

  @Test
  void eachOfATargetsTopicsNeedsItsWritersConsent() {
    Flow flow = flow("source: {topic: open}, targets: [{topics: [own, people], topic_from: to}]");

    assertThatThrownBy(() -> shopEditor.toRun(flow, "shop"))
        .hasMessageContaining("editor in the project hr");
  }

  private static Flow flow(String keys) {
    return Flow.parse("{name: other, project: shop, " + keys + "}");
  }

  private static Catalog published(String text) {
    Flow flow = Flow.parse(text);
    SourceUse source =
        new SourceUse(
            Flow.LONE_SOURCE, Subscription.of(flow.source(0), List.of()), Format.JSON, null);
    CatalogChanges changes = new CatalogChanges(Catalog.EMPTY, Instant.EPOCH);
    changes.put(
        EntryKind.FLOW,
        "hide",
        StoredFlow.newBuilder()
            .setName("hide")
            .setProject("hr")
            .setIncarnation("1")
            .setVersion(1)
            .build());
    changes.put(
        EntryKind.VERSION,
        Catalog.versionId("hide", 1),
        SourceUse.store(List.of(source), StoredVersion.newBuilder())
            .setFlow("hide")
            .setProject("hr")
            .setNumber(1)
            .setText(text)
            .setAcceptedAt(0)
            .setTargets(List.of(new TopicUse("people", "JSON")))
            .setDatasets(List.of())
            .build());
    return changes.catalog();
  }
}
