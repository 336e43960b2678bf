package io.refinery.cli.file;

import io.refinery.cli.input.FlowFile;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.job.Job;
import io.refinery.engine.block.Block;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks every flow, job and block in a folder and below it, and reports all that it refuses. */
final class FolderCheck {
  private static final Set<String> WITHOUT_FLOWS =
      Set.of("connections", "datasets", "drafts", "uploads");

  private final FlowArguments arguments;
  private final BiFunction<Flow, FlowFile, CheckReport> check;
  private final List<CheckReport> reports = new ArrayList<>();
  private final Map<Path, Path> placeOfName = new HashMap<>();

  FolderCheck(FlowArguments arguments, BiFunction<Flow, FlowFile, CheckReport> check) {
    this.arguments = arguments;
    this.check = check;
  }

  void run(PrintWriter out) {
    if (!arguments.inputs.isEmpty()) {
      throw CommandFailure.refused("--input is for one flow, not for a folder");
    }
    List<String> refusals = new ArrayList<>();
    int valid = 0;
    for (Path path : files()) {
      try {
        if (check(arguments.parameters.load(path))) {
          valid++;
          if (!arguments.json) {
            out.println(Terminal.line("ok    " + path));
          }
        }
      } catch (CommandFailure failure) {
        refusals.add(failure.getMessage());
      } catch (DataRefusal refusal) {
        refusals.add(path + ": " + refusal.getMessage());
      }
    }
    if (!refusals.isEmpty()) {
      throw CommandFailure.refused(
          String.join("\n", refusals) + "\n" + valid + " valid, " + refusals.size() + " refused");
    } else if (valid == 0) {
      throw CommandFailure.refused(arguments.flow + " holds no flow, job or block");
    }
    arguments.parameters.requireAllDeclared();
    out.println(
        arguments.json
            ? reports.stream().map(CheckReport::json).collect(Collectors.joining(",", "[", "]"))
            : valid + " valid, 0 refused");
  }

  /** Returns false for a file that is something else, such as a test. */
  private boolean check(FlowFile file) {
    String folder = folderOf(file.path());
    try {
      Node.Mapping keys =
          Documents.parse(file.text()) instanceof Node.Mapping mapping ? mapping : null;
      if (folder.equals("blocks")) {
        Block.parse(file.text())
            .requireName(String.valueOf(file.path().getFileName()).replaceFirst("\\.\\w+$", ""));
      } else if (keys != null
          && (keys.get("tests") != null || keys.get("flow") instanceof Node.Scalar)) {
        return false;
      } else if (keys != null
          && (keys.get("flow") != null || keys.get("profile") instanceof Node.Mapping)) {
        reports.add(check.apply(file.withBlocks(Job.parse(file.text()).flow()), file));
      } else if (folder.equals("flows")
          || (keys != null
              && Stream.of("source", "sources", "steps", "targets")
                  .anyMatch(key -> keys.get(key) != null))) {
        Flow flow = file.withBlocks(Flow.parse(file.text()));
        Path other = placeOfName.putIfAbsent(file.path().resolveSibling(flow.name()), file.path());
        if (other != null) {
          throw new Refusal(
              flow.node().nearest("name").span(),
              other + " has this name too",
              "rename one of the flows");
        }
        reports.add(check.apply(flow, file));
      } else {
        return false;
      }
      return true;
    } catch (Refusal refusal) {
      throw file.refused(refusal);
    }
  }

  private List<Path> files() {
    Path root = arguments.flow;
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(file -> Subject.isFlow(file) && Files.isRegularFile(file))
          .filter(file -> !root.relativize(file).toString().matches("(.*/)?\\..*"))
          .filter(file -> !WITHOUT_FLOWS.contains(folderOf(file)))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw CommandFailure.refused(root + " cannot be searched: " + e.getMessage());
    }
  }

  private static String folderOf(Path file) {
    return String.valueOf(file.toAbsolutePath().resolveSibling(".").normalize().getFileName());
  }
}
