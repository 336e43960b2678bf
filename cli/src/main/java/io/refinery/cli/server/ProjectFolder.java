package io.refinery.cli.server;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.connectors.file.Scratch;
import io.refinery.connectors.store.FileStore;
import io.refinery.connectors.store.FolderStore;
import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The folder of an export, which travels to and from the server as a zip file. */
record ProjectFolder(Path folder) {
  static final String PROJECT_FILE = "project.yaml";
  private static final String UPLOADS = "files/uploads/";
  private static final Pattern PART =
      Pattern.compile("\\w[^/]*/[^./][^/]*\\.(ya?ml|jsonl?)|" + UPLOADS + "[^./][^/]*");

  /** Hidden files, such as those of version control, do not count. */
  void requireEmpty() {
    String[] present = folder.toFile().list((in, name) -> !name.startsWith("."));
    if (present != null && present.length > 0) {
      throw CommandFailure.refused(folder + " is not empty; name a new folder, or add --replace");
    }
  }

  /** The files that an import sends, by their paths in the folder. */
  List<String> files() {
    FileStore store = new FolderStore(folder);
    return Stream.concat(
            store.list("").stream()
                .flatMap(
                    entry -> entry.folder() ? store.list(entry.name()).stream() : Stream.of(entry)),
            store.list(UPLOADS).stream())
        .map(FileStore.Entry::name)
        .filter(name -> name.equals(PROJECT_FILE) || PART.matcher(name).matches())
        .toList();
  }

  /** Writes the files once all of them have arrived, and gives their paths. */
  List<String> unpack(InputStream download) {
    return withZip(
        zip -> {
          try (download) {
            Files.copy(download, zip, StandardCopyOption.REPLACE_EXISTING);
          }
          try (ZipFile entries = new ZipFile(zip.toFile())) {
            List<String> written = new ArrayList<>();
            for (ZipEntry entry : entries.stream().toList()) {
              Path file = new FolderStore(folder).path(entry.getName());
              Files.createDirectories(Objects.requireNonNull(file.getParent()));
              Files.copy(entries.getInputStream(entry), file, StandardCopyOption.REPLACE_EXISTING);
              written.add(entry.getName());
            }
            return written;
          }
        },
        "the export to " + folder + " broke off");
  }

  /** Hands the folder over as a zip file, which lasts as long as the call. */
  <T> T packed(Function<Path, T> use) {
    return packed(requireProject(), Map.of(), use);
  }

  /** Its {@link #files}, if it is a project's folder. */
  List<String> requireProject() {
    List<String> files = Files.isDirectory(folder) ? files() : List.of();
    if (!files.contains(PROJECT_FILE)) {
      throw CommandFailure.refused(
          folder + " has no " + PROJECT_FILE + "; name a folder that project export wrote");
    }
    return files;
  }

  /** The same for some files as they are, and some texts by their paths. */
  <T> T packed(List<String> files, Map<String, String> texts, Function<Path, T> use) {
    return withZip(
        zip -> {
          try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
            for (String file : files) {
              out.putNextEntry(new ZipEntry(file));
              Files.copy(folder.resolve(file), out);
            }
            for (Map.Entry<String, String> text : texts.entrySet()) {
              out.putNextEntry(new ZipEntry(text.getKey()));
              out.write(text.getValue().getBytes(StandardCharsets.UTF_8));
            }
          }
          return use.apply(zip);
        },
        folder + " could not be packed");
  }

  private interface Work<T> {
    T on(Path zip) throws IOException;
  }

  private static <T> T withZip(Work<T> work, String failing) {
    try {
      Path room = Files.createTempDirectory(Scratch.folder(), "refinery-");
      Path zip = room.resolve("project.zip");
      try {
        return work.on(zip);
      } finally {
        Files.deleteIfExists(zip);
        Files.delete(room);
      }
    } catch (IOException e) {
      throw new DataFailure(failing, e);
    }
  }
}
