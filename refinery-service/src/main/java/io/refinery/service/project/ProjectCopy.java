package io.refinery.service.project;

import io.refinery.contracts.Topics;
import io.refinery.service.catalog.Catalog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns an export into one of another project. Where the original is on the same server, the copy
 * gets its own flows, datasets and targets, so that the two neither clash nor write a row twice.
 */
final class ProjectCopy {
  private static final String FLOW = "flow";
  private static final String DATASET = "dataset";
  private static final String TOPIC = "topic";
  private static final List<String> PLACES = List.of(TOPIC, "table", "file", DATASET);

  private final String from;
  private final String to;
  private final ProjectArchive archive;

  /** The new names, by the key that a flow gives such a thing under, and then the old name. */
  private final Map<String, Map<String, String>> names = new TreeMap<>();

  private ProjectCopy(String from, String to, ProjectArchive archive) {
    this.from = from;
    this.to = to;
    this.archive = archive;
  }

  /** Changes what the archive shows, and says in words what has a new name. */
  static List<String> make(String from, String to, ProjectArchive archive, Catalog catalog)
      throws IOException {
    ProjectCopy copy = new ProjectCopy(from, to, archive);
    if (copy.meetsOriginal(catalog)) {
      copy.chooseNames();
    }
    copy.apply();
    List<String> notes = new ArrayList<>();
    copy.names.forEach(
        (kind, renamed) ->
            renamed.forEach(
                (old, name) -> {
                  if (!old.startsWith(Topics.PREFIX)) {
                    notes.add("the copy has the %s %s in place of %s".formatted(kind, name, old));
                  }
                }));
    return notes;
  }

  private boolean meetsOriginal(Catalog catalog) {
    List<String> owners =
        Stream.concat(
                archive.namesIn(ImportedFlowTexts.FLOWS).stream().map(catalog::projectOfFlow),
                archive.namesIn("datasets").stream().map(catalog::projectOfDataset))
            .filter(Objects::nonNull)
            .toList();
    // A later import into the same copy has to find the names that the first one chose.
    boolean renamedBefore =
        archive.namesIn(ImportedFlowTexts.FLOWS).stream()
            .anyMatch(flow -> to.equals(catalog.projectOfFlow(nameFor(FLOW, flow))));
    return renamedBefore
        || (owners.isEmpty()
            ? ProjectRules.names(catalog).contains(from)
            : !owners.stream().allMatch(to::equals));
  }

  private void chooseNames() throws IOException {
    archive.namesIn("datasets").forEach(dataset -> rename(DATASET, dataset));
    for (String flow : archive.namesIn(ImportedFlowTexts.FLOWS)) {
      rename(FLOW, flow);
      namesOf(TOPIC).put(Topics.rejects(flow), Topics.rejects(renamed(FLOW, flow)));
    }
    new ImportedFlowTexts(archive)
        .edit(
            (folder, name, text) ->
                YamlEditor.of(
                    text,
                    (path, value) -> {
                      String key = ImportedFlowTexts.inFlow(folder, path);
                      if (key.equals("targets.topics")) {
                        // All get the same prefix, which their topic_from can add.
                        namesOf(TOPIC).put(value, to + "-" + value);
                      }
                      PLACES.stream()
                          .filter(place -> key.equals("targets." + place))
                          .forEach(place -> rename(place, value));
                      return value;
                    }));
  }

  private void apply() throws IOException {
    for (String dataset : archive.namesIn("datasets")) {
      String file = ImportedFlowTexts.file("datasets", dataset);
      moveReworded(
          file,
          ImportedFlowTexts.file("datasets", renamed(DATASET, dataset)),
          (path, value) ->
              path.equals("follows")
                  ? YamlEditor.of(
                      value, (key, topic) -> key.equals(TOPIC) ? renamed(TOPIC, topic) : topic)
                  : value);
      archive.move(
          "datasets/" + dataset + ".jsonl", "datasets/" + renamed(DATASET, dataset) + ".jsonl");
    }
    for (String block : archive.namesIn("blocks")) {
      String file = ImportedFlowTexts.file("blocks", block);
      moveReworded(file, file, this::inSteps);
    }
    for (String folder : List.of(ImportedFlowTexts.FLOWS, ImportedFlowTexts.DRAFTS)) {
      for (String name : archive.namesIn(folder)) {
        archive.move(
            ImportedFlowTexts.file(folder, name),
            ImportedFlowTexts.file(folder, renamed(FLOW, name)));
      }
    }
    new ImportedFlowTexts(archive)
        .edit(
            (folder, name, text) -> {
              String copied =
                  TopicPatterns.following(
                      names.getOrDefault(TOPIC, Map.of()),
                      YamlEditor.of(text, (path, value) -> inText(folder, path, value)));
              return folder.equals(ImportedFlowTexts.JOBS)
                  ? copied
                  : YamlEditor.including(copied, "project", to);
            });
  }

  private void moveReworded(String file, String place, YamlEditor.Rule rule) throws IOException {
    String text = YamlEditor.of(archive.peek(file), rule);
    archive.move(file, place);
    archive.reword(place, text);
  }

  private String inText(String folder, String path, String value) {
    String key = asOfOne(ImportedFlowTexts.inFlow(folder, path));
    if (key.equals("project")) {
      return to;
    } else if (key.equals("name")) {
      return folder.equals(ImportedFlowTexts.JOBS) ? value : renamed(FLOW, value);
    } else if (key.equals("targets.topic_from")) {
      return names.isEmpty() ? value : "concat('%s-', %s)".formatted(to, value);
    } else if (key.matches("(source|targets)\\.\\w+")) {
      return renamed(key.substring(key.indexOf('.') + 1), value);
    } else if (key.equals("monitors.target")) {
      return PLACES.stream()
          .map(place -> renamed(place, value))
          .filter(name -> !name.equals(value))
          .findFirst()
          .orElse(value);
    }
    return inSteps(key, value);
  }

  /** A key's path as it is in a flow with one source, and with one topic in each place. */
  private static String asOfOne(String path) {
    return path.replaceFirst("^sources\\.[^.]+\\.", "source.")
        .replaceFirst("^(source|targets)\\.topics$", "$1.topic");
  }

  private String inSteps(String path, String value) {
    return path.endsWith("steps.dataset") ? renamed(DATASET, value) : value;
  }

  private void rename(String kind, String name) {
    namesOf(kind).putIfAbsent(name, nameFor(kind, name));
  }

  private String nameFor(String kind, String name) {
    return switch (kind) {
      case "table" -> name.replaceFirst("\"?$", "_" + to.replaceAll("\\W", "_") + "$0");
      case "file" -> to + "/" + name;
      default ->
          name.matches(Pattern.quote(from) + "[._-].+")
              ? to + name.substring(from.length())
              : to + "-" + name;
    };
  }

  private String renamed(String kind, String name) {
    return names.getOrDefault(kind, Map.of()).getOrDefault(name, name);
  }

  private Map<String, String> namesOf(String kind) {
    return names.computeIfAbsent(kind, unused -> new TreeMap<>());
  }
}
