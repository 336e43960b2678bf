package io.refinery.service.block;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.report.BlockReport;
import io.refinery.contracts.report.Finding;
import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.engine.block.Block;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.reference.Form;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogFollower;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.dataset.DatasetMetadata;
import io.refinery.service.project.Definitions;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SavedFlow;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What users may ask about blocks, of any instance. A request that is not met is {@link
 * DeclinedException}.
 */
@Singleton
public final class BlockLibrary {
  private final CatalogFollower follower;
  private final Definitions definitions;

  public BlockLibrary(CatalogFollower follower, Definitions definitions) {
    this.follower = follower;
    this.definitions = definitions;
  }

  public List<BlockReport> list(String project) {
    return definitions.list(ProjectBlocks.KIND, project).stream().map(this::report).toList();
  }

  public BlockReport show(String project, String name) {
    return report(definitions.get(ProjectBlocks.KIND, project, name));
  }

  /** A project's blocks, for a menu. */
  public List<Form> forms(String project) {
    return definitions.list(ProjectBlocks.KIND, project).stream()
        .map(BlockLibrary::read)
        .map(Form::of)
        .toList();
  }

  /** Makes a new version. Running flows keep theirs, and a note names those that are now behind. */
  public Verdict save(String project, String name, byte[] bytes, boolean replace) {
    String text = decode(name, bytes);
    Catalog before = follower.fresh();
    Verdict verdict =
        replace
            ? definitions.save(ProjectBlocks.KIND, project, name, text)
            : definitions.create(ProjectBlocks.KIND, project, name, text);
    return verdict
        .withNotes(
            show(project, name).flows().stream()
                .filter(BlockReport.Use::behind)
                .map(
                    use ->
                        Finding.of(
                            "the flow %s keeps version %s of the block until it is published again"
                                .formatted(use.flow(), use.version())))
                .toList())
        .withNotes(broken(project, name, before));
  }

  /** Names the jobs and drafts that a change to the block has left with a problem. */
  private List<Finding> broken(String project, String name, Catalog before) {
    Catalog after = follower.fresh();
    Datasets datasets = DatasetMetadata.forChecking(after);
    List<Finding> notes = new ArrayList<>();
    for (SavedFlow user :
        BlockRules.savedUsing(definitions.get(ProjectBlocks.KIND, project, name), after)) {
      String problem = user.newProblem(before, datasets, after, datasets);
      if (problem != null) {
        notes.add(Finding.of(user.title() + " cannot run until it is edited:\n" + problem));
      }
    }
    return notes;
  }

  public Verdict delete(String project, String name) {
    return definitions.delete(ProjectBlocks.KIND, project, name);
  }

  /** Reads a block that is not saved. */
  public static Form check(byte[] bytes) {
    String text = decode(ProjectBlocks.KIND, bytes);
    try {
      return Form.of(Block.parse(text));
    } catch (Refusal refusal) {
      throw DeclinedException.refused(ProjectBlocks.KIND, text, refusal);
    }
  }

  private static String decode(String name, byte[] bytes) {
    try {
      return Documents.decode(bytes);
    } catch (Refusal refusal) {
      throw DeclinedException.refused(name, "", refusal);
    }
  }

  /** It was checked when it was saved, and is listed even if its plugin has gone since. */
  private static Block read(StoredDefinition stored) {
    return Binder.bind(Documents.parse(stored.getText()), Block.class);
  }

  private BlockReport report(StoredDefinition stored) {
    Block block = read(stored);
    Catalog catalog = follower.current();
    List<SavedFlow> saved = BlockRules.savedUsing(stored, catalog);
    return new BlockReport(
        stored.getName(),
        stored.getVersion(),
        Instant.ofEpochSecond(stored.getSavedAt() / 1_000).toString(),
        block.description(),
        Parameter.word(block.category()),
        Parameter.word(block.technology()),
        block.licence(),
        stored.getText(),
        BlockRules.flowsUsing(stored, catalog),
        saved.stream().filter(each -> !each.isDraft()).map(SavedFlow::name).toList(),
        saved.stream().filter(SavedFlow::isDraft).map(SavedFlow::name).toList());
  }
}
