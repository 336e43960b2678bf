package io.refinery.connectors.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a path leads to, however it is spelt. */
public final class RealPaths {
  private static final int MOST_LINKS = 40;

  private RealPaths() {}

  /** Whether this is a device, a pipe or an open descriptor, none of which can be replaced. */
  public static boolean isStream(Path path) {
    String name = path.toAbsolutePath().normalize().toString();
    return name.matches("/dev/(stdout|stderr|fd/\\d+)|/proc/self/fd/\\d+")
        || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
  }

  /** Whether both are one ordinary file, which need not exist yet. */
  public static boolean areSameFile(Path one, Path other) {
    try {
      return (Files.exists(one) && Files.exists(other))
          ? Files.isRegularFile(one) && Files.isSameFile(one, other)
          : real(one).equals(real(other));
    } catch (IOException e) {
      // A path that leads nowhere is refused when it is opened.
      return false;
    }
  }

  /** The path with every link followed. Only its folder has to exist. */
  static Path real(Path path) throws IOException {
    Path at = path.toAbsolutePath();
    for (int links = 0; Files.isSymbolicLink(at); links++) {
      if (links == MOST_LINKS) {
        throw new IOException("its links go round in a circle");
      }
      at = at.resolveSibling(Files.readSymbolicLink(at));
    }
    Path folder = at.getParent();
    return folder == null ? at : folder.toRealPath().resolve(at.getFileName());
  }
}
