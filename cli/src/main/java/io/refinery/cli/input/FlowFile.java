package io.refinery.cli.input;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.block.Block;
import io.refinery.engine.block.Blocks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A flow's file and its text, against which the flow's problems are shown. */
public record FlowFile(Path path, String text) {

  /** Reads the file, or ends the command with a refusal. */
  public static FlowFile load(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      return new FlowFile(path, Documents.decode(in.readNBytes(Limits.FLOW_BYTES + 1)));
    } catch (IOException e) {
      throw CommandFailure.refused(path + " cannot be read: " + DataFailure.explain(e));
    } catch (Refusal refusal) {
      throw CommandFailure.refused(refusal.render(path.toString(), ""));
    }
  }

  /** Does some work on the flow, and ends the command if that refuses it. */
  public <T> T with(Function<Flow, T> work) {
    try {
      return work.apply(withBlocks(Flow.parse(text)));
    } catch (Refusal refusal) {
      throw refused(refusal);
    }
  }

  /** Blocks are in a folder beside the flow or, as in a project's export, beside its folder. */
  public Flow withBlocks(Flow flow) {
    List<String> texts = new ArrayList<>();
    for (String name : Blocks.wantedBy(flow)) {
      Stream.of("blocks", "../blocks")
          .map(folder -> path.resolveSibling(folder).resolve(name + ".yaml"))
          .filter(Files::isRegularFile)
          .findFirst()
          .ifPresent(file -> texts.add(load(file).asBlock(name)));
    }
    return Blocks.add(flow, texts);
  }

  private String asBlock(String name) {
    try {
      Block.parse(text).requireName(name);
      return text;
    } catch (Refusal refusal) {
      throw refused(refusal);
    }
  }

  public CommandFailure refused(Refusal refusal) {
    return CommandFailure.refused(refusal.render(path.toString(), text));
  }

  public String render(Problem problem) {
    return problem.render(path.toString(), text);
  }
}
