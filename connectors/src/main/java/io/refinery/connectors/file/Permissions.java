package io.refinery.connectors.file;

import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Set;

/** Who may read a file that is written in another's place, or that holds what another holds. */
final class Permissions {
  private Permissions() {}

  /**
   * Gives an empty draft the mode and group of the file that it replaces, less what others deny.
   */
  static void restrict(Path draft, Path destination, List<Path> noWiderThan) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    boolean replaces = Files.exists(destination);
    List<Path> others =
        noWiderThan.stream()
            .filter(other -> Files.isRegularFile(other) || Files.isDirectory(other))
            .toList();
    if (view == null || (!replaces && others.isEmpty())) {
      return;
    }
    Set<PosixFilePermission> mode = Files.getPosixFilePermissions(replaces ? destination : draft);
    try {
      view.setGroup(attributesOf(others.isEmpty() ? destination : others.get(0)).group());
    } catch (FileSystemException notAMember) {
      // The draft keeps its own group, which is then given no more than everybody has.
    }
    for (Path other : others.isEmpty() ? List.of(destination) : others) {
      PosixFileAttributes theirs = attributesOf(other);
      mode.retainAll(theirs.permissions());
      if (!theirs.group().equals(view.readAttributes().group())
          && !theirs.permissions().contains(OTHERS_READ)) {
        mode.removeAll(List.of(GROUP_READ, GROUP_WRITE, GROUP_EXECUTE));
      }
    }
    mode.addAll(others.isEmpty() ? List.of() : List.of(OWNER_READ, OWNER_WRITE));
    view.setPermissions(mode);
  }

  private static PosixFileAttributes attributesOf(Path file) throws IOException {
    return Files.readAttributes(file, PosixFileAttributes.class);
  }
}
