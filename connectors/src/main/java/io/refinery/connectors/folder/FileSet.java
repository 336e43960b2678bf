package io.refinery.connectors.folder;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.StoredFile;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.store.FileStore;
import io.refinery.contracts.Limits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that a folder or a pattern stands for. Each call looks at them anew. */
public final class FileSet {
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");
  private static final Pattern OF_A_LAKE_TABLE =
      Pattern.compile("_delta_log/|\\.hoodie/|.*\\.metadata\\.json");

  private final Folder folder;
  private final String pattern;

  /**
   * A file, by its name from the set's folder.
   *
   * @param isNamed whether the pattern matches it, and not just a folder above it
   */
  record Found(FileStore.Entry entry, boolean isNamed) {
    String name() {
      return entry.name();
    }
  }

  FileSet(Folder folder, String pattern) {
    this.folder = folder;
    this.pattern = pattern;
  }

  /** Null for the path of one file, as it is if one has that very name. */
  public static @Nullable FileSet local(Path path) {
    if (Files.isDirectory(path)) {
      return new FileSet(Folder.local(path), "");
    } else if (!NamePattern.hasWildcard(path.toString()) || Files.exists(path)) {
      return null;
    }
    Path base = path;
    while (base != null && NamePattern.hasWildcard(base.toString()) && !Files.isDirectory(base)) {
      base = base.getParent();
    }
    int depth = base == null ? 0 : base.getNameCount();
    String rest = Folder.slashed(path.subpath(depth, path.getNameCount()));
    return NamePattern.hasWildcard(rest)
        ? new FileSet(Folder.local(base == null ? Path.of("") : base), rest)
        : null;
  }

  /** The same on a connection. */
  public static @Nullable FileSet on(StoredFile file) {
    String name = file.name();
    if (isFolder(file)) {
      return new FileSet(Folder.on(file.connection(), name), "");
    } else if (!NamePattern.hasWildcard(name) || startsSome(file, name, name::equals)) {
      return null;
    }
    int start = name.lastIndexOf('/', name.split("[*?]", -1)[0].length()) + 1;
    return new FileSet(
        Folder.on(file.connection(), name.substring(0, start)), name.substring(start));
  }

  private static boolean isFolder(StoredFile file) {
    String name = file.name();
    // In a bucket, a file and a folder can have one name.
    return file.path() != null
        ? Files.isDirectory(file.path())
        : startsSome(file, name + "/", inside -> true) && !startsSome(file, name, name::equals);
  }

  private static boolean startsSome(StoredFile file, String start, Predicate<String> first) {
    try {
      return file.connection().store().list(start, 1).stream()
          .map(FileStore.Entry::name)
          .anyMatch(first);
    } catch (DataRefusal denied) {
      // One may be allowed to read a file, but not to list its folder.
      return false;
    }
  }

  Folder folder() {
    return folder;
  }

  /** Whether a file at this {@link Folder#address} would be among them. */
  public boolean includes(String address) {
    NamePattern left = at(address);
    return left != null && (left.namesIt() || left.isInsideMatch());
  }

  /** Whether files in the other folder could be among them. */
  public boolean overlaps(Folder other) {
    NamePattern left = at(other.address());
    return folder.address().startsWith(other.address()) || (left != null && !left.isSpent());
  }

  private @Nullable NamePattern at(String address) {
    if (!address.startsWith(folder.address())) {
      return null;
    }
    NamePattern left = NamePattern.of(pattern);
    for (String name : address.substring(folder.address().length()).split("/", -1)) {
      left = name.isEmpty() ? left : left.below(name);
    }
    return left;
  }

  /** The name, size and time of each. */
  public List<FileStore.Entry> entries() {
    return find(name -> {}).stream().map(Found::entry).toList();
  }

  /**
   * Those that are to be read, in order.
   *
   * @param anyExtension whether a folder's files are taken whatever their extension
   */
  List<String> toRead(boolean anyExtension, Consumer<String> notes) {
    List<Found> found = find(this::refuseIfPartOfTable);
    boolean someAreKnown = !anyExtension && found.stream().anyMatch(FileSet::hasFormat);
    List<String> names = new ArrayList<>();
    List<String> others = new ArrayList<>();
    List<String> empty = new ArrayList<>();
    for (Found file : found) {
      boolean isOther =
          someAreKnown && !file.isNamed && !hasFormat(file) && ownName(file.name()).contains(".");
      (isOther ? others : file.entry.size() == 0 ? empty : names).add(file.name());
    }
    if (names.isEmpty()) {
      throw refusal(
          !empty.isEmpty()
              ? "its files are all empty"
              : pattern.isEmpty() ? "this folder has no file to read" : "no file matches");
    } else if (names.size() > Limits.SOURCE_FILES) {
      throw refusal("it has more than %,d files; narrow it with a pattern", Limits.SOURCE_FILES);
    }
    if (!others.isEmpty()) {
      notes.accept(some(others) + ": left out for its extension; with a format, all are read");
    }
    if (!empty.isEmpty()) {
      notes.accept(some(empty) + ": left out, as it is empty");
    }
    return names;
  }

  /** All that match, in order. The watcher hears of each name that is met, hidden ones too. */
  List<Found> find(Consumer<String> watcher) {
    record Visit(String folder, NamePattern left) {}
    Map<String, Found> found = new TreeMap<>();
    Deque<Visit> visits = new ArrayDeque<>(List.of(new Visit("", NamePattern.of(pattern))));
    int room = Limits.LISTED_FILES;
    while (!visits.isEmpty()) {
      Visit visit = visits.pop();
      if (visit.folder.split("/", -1).length > Limits.FOLDER_DEPTH) {
        throw refusal(
            "its folders lie more than %d deep, or link in a circle", Limits.FOLDER_DEPTH);
      }
      for (FileStore.Entry entry : folder.entries(visit.folder, room + 1)) {
        if (--room < 0) {
          throw refusal(
              "there are more than %,d files and folders to look through; name a folder further down",
              Limits.LISTED_FILES);
        }
        String name = entry.name().substring(visit.folder.length());
        watcher.accept(name);
        NamePattern left = visit.left.below(name.replace("/", ""));
        if (entry.folder() && !left.isSpent()) {
          visits.push(new Visit(entry.name(), left));
        } else if (!entry.folder() && (left.namesIt() || left.isInsideMatch())) {
          found.put(orderOf(entry.name()), new Found(entry, left.namesIt()));
        }
      }
    }
    return List.copyOf(found.values());
  }

  private void refuseIfPartOfTable(String name) {
    if (name.equals(PartitionedSink.UNFINISHED)) {
      throw refusal("a run is replacing these files, or was stopped while it did; run it again");
    } else if (OF_A_LAKE_TABLE.matcher(name).matches()) {
      throw refusal(
          "it has %s, so it is a Delta, Hudi or Iceberg table, whose files also hold rows that were deleted; export the table first",
          name);
    }
  }

  /** Numbers go by size, so that part-2 comes before part-10. */
  private static String orderOf(String name) {
    return DIGITS
            .matcher(name.replace('/', '\1'))
            .replaceAll(digits -> "0".repeat(Math.max(0, 20 - digits.group().length())) + "$0")
        + '\0'
        + name;
  }

  private static boolean hasFormat(Found file) {
    return FileFormats.byExtension(file.name()) != null;
  }

  private static String ownName(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  static String some(List<String> names) {
    return names.get(0) + (names.size() == 1 ? "" : " and " + (names.size() - 1) + " more");
  }

  DataRefusal refusal(String message, Object... parts) {
    return new DataRefusal(this + ": " + String.format(Locale.ROOT, message, parts));
  }

  @Override
  public String toString() {
    return folder + pattern;
  }
}
