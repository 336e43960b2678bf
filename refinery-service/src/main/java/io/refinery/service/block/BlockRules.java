package io.refinery.service.block;

import io.refinery.contracts.report.BlockReport;
import io.refinery.contracts.stored.FrozenBlock;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.block.Block;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.project.DefinitionRules;
import io.refinery.service.usage.ProjectBlocks;
import io.refinery.service.usage.SavedFlow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a block may say, and what uses one. */
public final class BlockRules implements DefinitionRules {

  @Override
  public String kind() {
    return ProjectBlocks.KIND;
  }

  @Override
  public void check(StoredDefinition definition, Catalog catalog) {
    Block.parse(definition.getText()).requireName(definition.getName());
  }

  @Override
  public List<String> usersOf(StoredDefinition block, Catalog catalog) {
    return Stream.concat(
            flowsUsing(block, catalog).stream().map(use -> "the flow " + use.flow()),
            savedUsing(block, catalog).stream()
                .map(each -> "the " + each.definition().getKind() + " " + each.name()))
        .toList();
  }

  static List<BlockReport.Use> flowsUsing(StoredDefinition block, Catalog catalog) {
    List<BlockReport.Use> uses = new ArrayList<>();
    for (StoredVersion version : catalog.latestVersions()) {
      for (FrozenBlock frozen : version.getBlocks()) {
        if (version.getProject().equals(block.getProject())
            && frozen.getName().equals(block.getName())) {
          boolean behind = !frozen.getText().equals(block.getText());
          uses.add(
              new BlockReport.Use(
                  version.getFlow(), frozen.getVersion(), behind, frozen.getText()));
        }
      }
    }
    return uses;
  }

  /** The jobs and drafts that use it. */
  static List<SavedFlow> savedUsing(StoredDefinition block, Catalog catalog) {
    return SavedFlow.mentioning(block.getName(), catalog).stream()
        .filter(each -> each.usesBlock(block))
        .toList();
  }
}
