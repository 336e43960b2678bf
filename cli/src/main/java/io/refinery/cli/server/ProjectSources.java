package io.refinery.cli.server;

import io.refinery.cli.input.FlowFile;
import io.refinery.cli.input.ParameterOptions;
import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.ExitStatus;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.FlowParameters;
import io.refinery.contracts.flow.Names;
import io.refinery.engine.value.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A project's folder as {@code apply} sends it: with parameters set, and without its tests. */
final class ProjectSources {
  private final ProjectFolder folder;
  private final List<String> asTheyAre = new ArrayList<>();
  private final Map<String, String> texts = new LinkedHashMap<>();
  private final Map<String, String> sentAs = new LinkedHashMap<>();
  private final Map<String, FlowFile> flows = new LinkedHashMap<>();

  ProjectSources(Path root, ParameterOptions parameters) {
    folder = new ProjectFolder(root);
    for (String path : folder.requireProject()) {
      if (path.equals(ProjectFolder.PROJECT_FILE)
          || path.matches("(flows|jobs|connections|datasets)/.*\\.yaml")) {
        add(path, parameters.load(root.resolve(path)));
      } else if (!path.matches("flows/.*\\.jsonl")) {
        asTheyAre.add(path);
      }
    }
    parameters.requireAllDeclared();
  }

  private void add(String path, FlowFile file) {
    try {
      Node document = FlowParameters.fill(Documents.parse(file.text()));
      if (!(document instanceof Node.Mapping keys)) {
        texts.put(path, file.text());
      } else if (!path.matches("(flows|jobs)/.*")) {
        texts.put(
            path, keys.get(FlowParameters.KEY) == null ? file.text() : withoutParameters(keys));
      } else if (keys.get("tests") == null) {
        addUnderItsName(path, keys, file);
      }
    } catch (Refusal refusal) {
      throw file.refused(refusal);
    }
  }

  /** A server knows a flow or job by its file's name, which cannot hold a parameter. */
  private void addUnderItsName(String path, Node.Mapping keys, FlowFile file) {
    String kind = path.substring(0, path.indexOf('/') + 1);
    String name =
        keys.get("name") instanceof Node.Scalar given
                && given.written().contains("${")
                && Names.isValid(given.text())
            ? given.text()
            : path.substring(kind.length(), path.lastIndexOf('.'));
    sentAs.put(path, kind + name + ".yaml");
    if (texts.put(kind + name + ".yaml", file.text()) != null) {
      throw CommandFailure.refused(
          file.path() + ": another file has the name " + name + " too; rename one");
    } else if (kind.equals("flows/")) {
      flows.put(name, file);
    }
  }

  /** Only flows keep their parameters on a server. */
  private static String withoutParameters(Node.Mapping filled) {
    Map<String, Object> keys = new LinkedHashMap<>(filled.value());
    keys.remove(FlowParameters.KEY);
    return Json.write(keys);
  }

  /** By their names on the server. */
  Map<String, FlowFile> flows() {
    return flows;
  }

  /** A refusal names the files as they are called in the folder. */
  <T> T packed(Function<Path, T> use) {
    try {
      return folder.packed(asTheyAre, texts, use);
    } catch (CommandFailure failure) {
      String message = String.valueOf(failure.getMessage());
      for (Map.Entry<String, String> file : sentAs.entrySet()) {
        message = message.replace(file.getValue() + ":", file.getKey() + ":");
      }
      throw failure.status() == ExitStatus.REFUSED ? CommandFailure.refused(message) : failure;
    }
  }
}
