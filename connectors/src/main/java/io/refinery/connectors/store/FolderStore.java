package io.refinery.connectors.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.RealPaths;
import io.refinery.connectors.file.TemporaryFiles;
import io.refinery.contracts.DataFailure;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The files in a folder. A link is followed only if it ends inside the folder. */
public final class FolderStore implements FileStore {
  private final Path root;
  private final ExclusiveCreate exclusive;

  public FolderStore(Path root) {
    this(root, Files::createLink);
  }

  FolderStore(Path root, ExclusiveCreate.Linker linker) {
    this.root = root;
    exclusive = new ExclusiveCreate(root, linker);
  }

  /** Where a path ends once every link is followed, though its last parts need not exist. */
  public static Path real(Path path) {
    Path whole = path.toAbsolutePath();
    Path parent = whole.getParent();
    try {
      return parent == null || Files.exists(whole, NOFOLLOW_LINKS)
          ? whole.toRealPath()
          : missingIn(real(parent), whole);
    } catch (IOException e) {
      throw new DataRefusal(path + " cannot be followed: " + DataFailure.explain(e));
    }
  }

  /** A step back out of a folder that is not there could come upon a link unseen. */
  private static Path missingIn(Path realParent, Path path) throws IOException {
    if (path.endsWith("..")) {
      throw new IOException("it leaves a folder that does not exist");
    }
    return realParent.resolve(path.getFileName()).normalize();
  }

  /** The file's place on this machine. */
  public Path path(String name) {
    Path path = inside(FileNames.file(name));
    if (RealPaths.isStream(path)) {
      throw new DataRefusal(path + " is a device or a pipe; name an ordinary file");
    }
    return path;
  }

  private Path inside(String name) {
    try {
      Path path = real(root.resolve(name));
      if (!path.startsWith(real(root))) {
        throw new DataRefusal(
            Values.quote(name) + " leads out of " + root + " by a link; name a file inside it");
      }
      return path;
    } catch (InvalidPathException e) {
      throw new DataRefusal(Values.quote(name) + " cannot be a file's name: " + e.getReason());
    }
  }

  @Override
  public List<Entry> list(String prefix, int most) {
    String start = FileNames.prefix(prefix);
    String folderName = start.substring(0, start.lastIndexOf('/') + 1);
    Path folder = inside(folderName);
    if (!Files.exists(folder)) {
      return List.of();
    } else if (!Files.isDirectory(folder)) {
      throw new DataRefusal(folder + " is not a folder");
    }
    Path realRoot = real(root);
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .filter(child -> (folderName + child.getFileName()).startsWith(start))
          .filter(child -> !TemporaryFiles.isDraft(child))
          .flatMap(child -> entry(folderName + child.getFileName(), child, realRoot))
          .sorted(Comparator.comparing(Entry::name))
          .limit(most)
          .toList();
    } catch (IOException e) {
      throw new DataFailure(folder + " could not be listed", e);
    }
  }

  private static Stream<Entry> entry(String name, Path path, Path realRoot) {
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
      if (found.isOther() || !path.toRealPath().startsWith(realRoot)) {
        return Stream.empty();
      }
      return Stream.of(
          found.isDirectory()
              ? new Entry(name + "/", 0, null)
              : new Entry(name, found.size(), found.lastModifiedTime().toInstant()));
    } catch (IOException e) {
      // It was removed meanwhile, or is a link that leads nowhere.
      return Stream.empty();
    }
  }

  @Override
  public InputFile read(String name) {
    return InputFile.open(path(name), name);
  }

  @Override
  public OutputFile write(String name) {
    return OutputFile.create(withItsFolder(name));
  }

  @Override
  public boolean createIfAbsent(String name, Path content) {
    Path destination = withItsFolder(name);
    try {
      Path draft = TemporaryFiles.createBeside(destination);
      try {
        try (FileChannel copy = FileChannel.open(draft, WRITE)) {
          Files.copy(content, Channels.newOutputStream(copy));
          copy.force(true);
        }
        exclusive.publish(draft, destination);
        return true;
      } finally {
        TemporaryFiles.discard(draft);
      }
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      throw new DataFailure(destination + " could not be written", e);
    }
  }

  private Path withItsFolder(String name) {
    Path path = path(name);
    try {
      Files.createDirectories(Objects.requireNonNull(path.getParent()));
      return path;
    } catch (FileAlreadyExistsException e) {
      throw new DataRefusal(path + " cannot be written: " + e.getFile() + " is not a folder");
    } catch (IOException e) {
      throw new DataRefusal(path + " cannot be written: " + DataFailure.explain(e));
    }
  }

  @Override
  public void delete(String name) {
    Path path = path(name);
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new DataFailure(path + " could not be removed", e);
    }
  }

  @Override
  public void deleteIfEmpty(String folder) {
    Path path = root.resolve(FileNames.file(folder));
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      var unused = inside(folder).toFile().delete();
    }
  }

  @Override
  public String address(String name) {
    return root.resolve(FileNames.file(name)).toString();
  }

  @Override
  public boolean isSameFile(String name, FileStore other, String otherName) {
    if (other instanceof ReadOnlyStore guarded) {
      return isSameFile(name, guarded.files(), otherName);
    }
    return other instanceof FolderStore folder
        && (path(name).equals(folder.path(otherName))
            || RealPaths.areSameFile(path(name), folder.path(otherName)));
  }
}
