package io.refinery.service.block;

import io.refinery.contracts.job.Job;
import io.refinery.contracts.report.BlockReport;
import io.refinery.contracts.stored.FrozenBlock;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.block.Block;
import io.refinery.engine.block.Blocks;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.project.DefinitionRules;
import io.refinery.service.project.Definitions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a block may say, and what uses one. */
public final class BlockRules implements DefinitionRules {
  static final String KIND = "block";

  @Override
  public String kind() {
    return KIND;
  }

  @Override
  public void check(StoredDefinition definition, Catalog catalog) {
    Block.parse(definition.getText()).requireName(definition.getName());
  }

  @Override
  public List<String> usersOf(StoredDefinition block, Catalog catalog) {
    return Stream.concat(
            flowsUsing(block, catalog).stream().map(use -> "the flow " + use.flow()),
            jobsUsing(block, catalog).stream().map(job -> "the job " + job))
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

  static List<String> jobsUsing(StoredDefinition block, Catalog catalog) {
    return Definitions.all(catalog, "job", block.getProject()).stream()
        .filter(job -> Blocks.wantedBy(Job.parse(job.getText()).flow()).contains(block.getName()))
        .map(StoredDefinition::getName)
        .toList();
  }
}
