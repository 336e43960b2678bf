package io.refinery.service.usage;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.stored.FrozenBlock;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.block.Blocks;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.project.Definitions;
import java.util.List;
import java.util.Objects;

/** Gives a flow its blocks: as its project has them now, or as one of its versions froze them. */
public final class ProjectBlocks {
  public static final String KIND = "block";

  private ProjectBlocks() {}

  /** The blocks of a project that a flow names, by name. */
  public static List<FrozenBlock> usedBy(Flow flow, String project, Catalog catalog) {
    return Blocks.wantedBy(flow).stream()
        .map(name -> Definitions.find(catalog, KIND, project, name))
        .filter(Objects::nonNull)
        .map(block -> new FrozenBlock(block.getName(), block.getVersion(), block.getText()))
        .toList();
  }

  /** The flow as it would be published or run now. */
  public static Flow current(Flow flow, String project, Catalog catalog) {
    return with(flow, usedBy(flow, project, catalog));
  }

  /** The flow as it was accepted. */
  public static Flow frozen(StoredVersion version) {
    return with(Flow.parse(version.getText()), version.getBlocks());
  }

  public static Flow with(Flow flow, List<FrozenBlock> blocks) {
    return Blocks.add(flow, texts(blocks));
  }

  public static List<String> texts(List<FrozenBlock> blocks) {
    return blocks.stream().map(FrozenBlock::getText).toList();
  }
}
