package io.refinery.service.project;

import io.refinery.connectors.store.FolderStore;
import io.refinery.contracts.report.Verdict;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The uploaded files that a project's drafts and jobs read. Projects may share a workspace, so an
 * import never writes over a file: one that differs comes in under a name of its own.
 */
record ProjectUploads(Path workspace) {
  static final String KIND = "file";
  private static final String FOLDER = "files/";
  private static final Pattern UPLOAD = Pattern.compile("uploads/[^./\\\\][^/\\\\]*");

  /** A file of an import, by its path in the workspace. It has no move if it is there already. */
  record Arrival(String path, @Nullable ProjectChange move) {}

  void export(Catalog catalog, String project, ProjectExport export) throws IOException {
    Set<String> paths = new TreeSet<>();
    YamlEditor.Rule noting =
        (path, value) -> {
          if (path.endsWith("source.file") && UPLOAD.matcher(value).matches()) {
            paths.add(value);
          }
          return value;
        };
    Definitions.all(catalog, DraftRules.KIND, project)
        .forEach(draft -> YamlEditor.of(DraftRules.flowOf(draft), noting));
    Definitions.all(catalog, "job", project).forEach(job -> YamlEditor.of(job.getText(), noting));
    for (String path : paths) {
      Path file = new FolderStore(workspace).path(path);
      if (Files.isRegularFile(file)) {
        Files.copy(file, export.next(FOLDER + path));
      }
    }
  }

  /** Finds each file its place, and has the texts name that. */
  List<Arrival> arrivals(ProjectArchive archive) throws IOException {
    List<Arrival> arrivals = new ArrayList<>();
    Map<String, String> places = new HashMap<>();
    List<String> wanted =
        archive.unread().stream()
            .filter(entry -> entry.startsWith(FOLDER))
            .map(entry -> entry.substring(FOLDER.length()))
            .filter(path -> UPLOAD.matcher(path).matches())
            .toList();
    Set<String> claimed = new HashSet<>(wanted);
    for (String path : wanted) {
      Path content = archive.draft();
      try (InputStream in = archive.open(FOLDER + path)) {
        UploadLimit.copy(in, content);
      }
      claimed.remove(path);
      Arrival arrival = place(path, content, claimed);
      claimed.add(arrival.path);
      places.put(path, arrival.path);
      arrivals.add(arrival);
    }
    new ImportedFlowTexts(archive)
        .edit(
            (folder, name, text) ->
                YamlEditor.of(
                    text,
                    (path, value) ->
                        path.endsWith("source.file") ? places.getOrDefault(value, value) : value));
    return arrivals;
  }

  private Arrival place(String wanted, Path content, Set<String> claimed) throws IOException {
    FolderStore store = new FolderStore(workspace);
    for (int number = 1; ; number++) {
      String path = number == 1 ? wanted : wanted.replaceFirst("^[^.]*", "$0-" + number);
      Path file = store.path(path);
      if (Files.isRegularFile(file) && Files.mismatch(file, content) < 0) {
        return new Arrival(path, null);
      } else if (!Files.exists(file) && !claimed.contains(path)) {
        Verdict made =
            Verdict.of(path, Verdict.Outcome.ACCEPTED, null, "the file " + path + " is created");
        return new Arrival(
            path,
            new ProjectChange(
                changes -> made,
                () -> {
                  if (!store.createIfAbsent(path, content)) {
                    throw DeclinedException.refused(path, "someone else has made the file " + path);
                  }
                  return made;
                }));
      }
    }
  }
}
