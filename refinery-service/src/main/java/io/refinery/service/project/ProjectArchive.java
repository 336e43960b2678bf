package io.refinery.service.project;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.Scratch;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The zip file of an import. Its entries are only ever read, never unpacked by their names. */
public final class ProjectArchive implements AutoCloseable {
  static final String YAML = ".yaml";
  static final String PROJECT_FILE = "project" + YAML;

  private final List<Path> drafts = new ArrayList<>();
  private final Set<String> unread = new TreeSet<>();
  private final Map<String, String> movedFrom = new HashMap<>();
  private final Map<String, String> reworded = new HashMap<>();
  private @Nullable ZipFile zip;

  void receive(InputStream content) throws IOException {
    Path copy = draft();
    UploadLimit.copy(content, copy);
    zip = new ZipFile(copy.toFile());
    if (zip.size() > Limits.PROJECT_FILES) {
      throw new DataRefusal(
          "an import is limited to " + Limits.PROJECT_FILES + " files; split the project");
    }
    zip.stream()
        .filter(entry -> !entry.isDirectory())
        .forEach(entry -> unread.add(entry.getName()));
  }

  /** Passes over the tests that are kept beside flows. A flow's own name may end in .test too. */
  void skipTests() throws IOException {
    for (String file : List.copyOf(unread)) {
      if (file.endsWith(".test" + YAML) && isTest(peek(file))) {
        unread.remove(file);
      }
    }
  }

  private static boolean isTest(String text) {
    try {
      return Documents.parse(text) instanceof Node.Mapping keys && keys.get("tests") != null;
    } catch (Refusal unreadable) {
      return false;
    }
  }

  /** Has the archive show a file under another name. */
  void move(String from, String to) {
    if (!from.equals(to) && unread.remove(from)) {
      unread.add(to);
      movedFrom.put(to, from);
    }
  }

  void reword(String file, String text) {
    reworded.put(file, text);
  }

  /** A file's text, which still counts as unread. */
  String peek(String file) throws IOException {
    String text = text(file);
    unread.add(file);
    return text;
  }

  /** A file that is removed when the import ends. */
  public Path draft() throws IOException {
    Path draft = Files.createTempFile(Scratch.folder(), "refinery-", ".import");
    drafts.add(draft);
    return draft;
  }

  /** The names of the things in a kind's folder. */
  List<String> namesIn(String folder) {
    return unread.stream()
        .filter(file -> file.startsWith(folder + "/") && file.endsWith(YAML))
        .map(file -> file.substring(folder.length() + 1, file.length() - YAML.length()))
        .toList();
  }

  List<String> unread() {
    return List.copyOf(unread);
  }

  public InputStream open(String file) throws IOException {
    ZipFile entries = Objects.requireNonNull(zip);
    ZipEntry entry = entries.getEntry(movedFrom.getOrDefault(file, file));
    if (entry == null) {
      throw new DataRefusal(file + " is missing; import a folder like those that export writes");
    }
    unread.remove(file);
    return entries.getInputStream(entry);
  }

  public String text(String file) throws IOException {
    try (InputStream in = open(file)) {
      return reworded.containsKey(file)
          ? reworded.get(file)
          : Documents.decode(in.readNBytes(Limits.FLOW_BYTES + 1));
    } catch (Refusal refusal) {
      throw new DataRefusal(refusal.render(file, ""));
    }
  }

  @Override
  public void close() throws IOException {
    if (zip != null) {
      zip.close();
    }
    for (Path draft : drafts) {
      Files.deleteIfExists(draft);
    }
  }
}
