package io.refinery.service.usage;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.engine.block.Blocks;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.plan.Outline;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.project.DraftRules;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The flow of a job or a draft. Unlike a published one it takes datasets and blocks as they are
 * when it runs, so a change to those is a change to it.
 *
 * @param flow without its blocks
 * @param isTrial whether it only shows data, as a draft or a profile job does
 */
public record SavedFlow(StoredDefinition definition, String text, Flow flow, boolean isTrial) {
  private static final String STAND_IN = "the steps are compiled only to learn what they ask for";

  /** Those that may use something of this name, by their own text or a block's. */
  public static List<SavedFlow> mentioning(String name, Catalog catalog) {
    List<StoredDefinition> all = catalog.all(EntryKind.DEFINITION);
    Set<String> throughBlocks =
        all.stream()
            .filter(each -> each.getKind().equals("block") && each.getText().contains(name))
            .map(StoredDefinition::getProject)
            .collect(Collectors.toSet());
    return all.stream()
        .filter(each -> each.getText().contains(name) || throughBlocks.contains(each.getProject()))
        .flatMap(each -> Stream.ofNullable(read(each)))
        .toList();
  }

  private static @Nullable SavedFlow read(StoredDefinition definition) {
    try {
      if (definition.getKind().equals(DraftRules.KIND)) {
        String text = DraftRules.flowOf(definition);
        return new SavedFlow(definition, text, DraftText.flowOf(text), true);
      } else if (definition.getKind().equals("job")) {
        Job job = Job.parse(definition.getText());
        return new SavedFlow(definition, definition.getText(), job.flow(), job.profile() != null);
      }
      return null;
    } catch (Refusal unfinished) {
      return null;
    }
  }

  public boolean isDraft() {
    return definition.getKind().equals(DraftRules.KIND);
  }

  public String project() {
    return definition.getProject();
  }

  public String name() {
    return definition.getName();
  }

  public String title() {
    return "the %s %s in the project %s".formatted(definition.getKind(), name(), project());
  }

  public boolean usesBlock(StoredDefinition block) {
    return project().equals(block.getProject()) && Blocks.wantedBy(flow).contains(block.getName());
  }

  public boolean reads(String dataset, Catalog catalog) {
    return flow.sources().values().stream().anyMatch(source -> dataset.equals(source.dataset()))
        || plans(catalog, Datasets.UNSEEN).anyMatch(plan -> plan.datasets().contains(dataset));
  }

  public boolean joinsEveryColumnOf(String dataset, Catalog catalog, Datasets datasets) {
    return plans(catalog, datasets).anyMatch(plan -> plan.takesEveryColumnOf(dataset));
  }

  /** What would go wrong after a change, in a step that is sound before it; or null. */
  public @Nullable String newProblem(Catalog before, Datasets had, Catalog after, Datasets has) {
    List<Span> known = outline(before, had).problems().stream().map(Problem::span).toList();
    List<Problem> fresh =
        outline(after, has).problems().stream()
            .filter(problem -> !known.contains(problem.span()))
            .toList();
    return fresh.isEmpty() ? null : Finding.render(Finding.in(text, fresh), name(), text);
  }

  private Stream<Plan> plans(Catalog catalog, Datasets datasets) {
    return outline(catalog, datasets).parts().stream().map(Outline.Part::plan);
  }

  private Outline outline(Catalog catalog, Datasets datasets) {
    Environment.Mode mode =
        isDraft() && flow.isStream() ? Environment.Mode.STREAM : Environment.Mode.BOUNDED;
    return Outline.of(
        ProjectBlocks.current(flow, project(), catalog),
        sourceSchemas(flow, datasets),
        new Environment(mode, datasets, Clock.systemUTC(), secret -> STAND_IN));
  }

  /** The columns of each of a flow's sources, which are known only for a dataset. */
  public static List<RowSchema> sourceSchemas(Flow flow, Datasets datasets) {
    List<RowSchema> all = new ArrayList<>();
    for (Source source : flow.sources().values()) {
      Dataset dataset = source.dataset() == null ? null : datasets.find(source.dataset());
      all.add(dataset == null ? RowSchema.UNKNOWN : dataset.rowSchema());
    }
    return all;
  }
}
