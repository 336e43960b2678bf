package io.refinery.engine.block;

import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The blocks that a flow has: those written in it, and those that were added from elsewhere. */
public final class Blocks {
  /** Added to the places in a block's own text, so that they are not taken for the flow's. */
  static final int ELSEWHERE = 1 << 24;

  private Blocks() {}

  /** The names that a flow's steps give as their op, other than those of its own blocks. */
  public static Set<String> wantedBy(Flow flow) {
    Set<String> names = new TreeSet<>();
    flow.steps().forEach(step -> names.add(text(step, "op")));
    flow.blocks().forEach(block -> names.remove(text(block, "name")));
    names.removeIf(name -> !Names.isValid(name));
    return names;
  }

  /** The flow with more blocks, given as their texts. */
  public static Flow add(Flow flow, Collection<String> texts) {
    List<Node.Mapping> all = new ArrayList<>(flow.blocks());
    for (String text : texts) {
      all.add(
          (Node.Mapping)
              Nodes.moved(
                  Documents.parse(text),
                  span -> new Span(span.start() + ELSEWHERE, span.end() + ELSEWHERE)));
    }
    return flow.withBlocks(all);
  }

  /** A flow's blocks by name, or a {@code Refusal}. */
  public static Map<String, Block> of(Flow flow) {
    Map<String, Block> blocks = new LinkedHashMap<>();
    for (Node.Mapping written : flow.blocks()) {
      Block block = Binder.bind(written, Block.class);
      if (written.span().start() < ELSEWHERE) {
        new BlockCheck(block).run();
      }
      if (blocks.put(block.name(), block) != null) {
        throw new Refusal(
            written.nearest("name").span(), "two blocks have this name", "remove one");
      }
    }
    return blocks;
  }

  /**
   * The blocks that are written in a flow under the name of a built-in step. A published version
   * goes on with its block, as the step may have come with a later release.
   */
  public static List<Problem> takenNames(Collection<Block> blocks) {
    return blocks.stream()
        .filter(block -> block.node().span().start() < ELSEWHERE)
        .flatMap(block -> Stream.ofNullable(new BlockCheck(block).takenName()))
        .toList();
  }

  private static String text(Node.Mapping mapping, String key) {
    return mapping.get(key) instanceof Node.Scalar scalar ? scalar.text() : "";
  }
}
