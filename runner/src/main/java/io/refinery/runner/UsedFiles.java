package io.refinery.runner;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.folder.FileSet;
import io.refinery.connectors.folder.Folder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files of a run, kept apart so that it writes nothing that it or its next run would read. */
final class UsedFiles {
  /** One file, or else the files that are read there, or the folder that is replaced. */
  private record Use(
      FilePlace place, @Nullable FileSet files, @Nullable Folder folder, String role) {}

  private final List<Use> uses = new ArrayList<>();

  void read(FilePlace place, String role) {
    uses.add(new Use(place, place.files(), null, role));
  }

  /** {@code folder} is the place itself, if it is written as one. */
  void write(FilePlace place, @Nullable Folder folder, String role) {
    Use use = new Use(place, null, folder, role);
    for (Use other : uses) {
      if (place.isSameAs(other.place)) {
        throw new DataRefusal(
            "%s cannot be %s, as it is also %s; write to another file"
                .formatted(place, role, other.role));
      } else if (holds(other, use) || holds(use, other)) {
        throw new DataRefusal(
            "%s cannot be %s, as it would share files with %s, %s; write outside that%s"
                .formatted(
                    place,
                    role,
                    other.role,
                    other.place,
                    other.files == null ? "" : ", or narrow it with a pattern"));
      }
    }
    uses.add(use);
  }

  private static boolean holds(Use outer, Use inner) {
    if (outer.files != null) {
      return inner.folder == null
          ? outer.files.includes(inner.place.address())
          : outer.files.overlaps(inner.folder);
    }
    return outer.folder != null && (inner.place.address() + "/").startsWith(outer.folder.address());
  }
}
