package io.refinery.connectors.store;

import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whole files under one root, named by paths with slashes. No name leads outside the root. What
 * trying again cannot mend is a {@code DataRefusal}, and an outage is a {@code DataFailure}.
 */
public interface FileStore {
  /** A file or a folder, by its whole path from the root. A folder's ends in a slash. */
  record Entry(String name, long size, @Nullable Instant modified) {
    public boolean folder() {
      return name.endsWith("/");
    }
  }

  /**
   * The first entries whose names start with the prefix, in order. It does not look into folders,
   * so {@code a/} gives what is directly in {@code a}. A folder that is not there is empty.
   */
  List<Entry> list(String prefix, int most);

  default List<Entry> list(String prefix) {
    return list(prefix, Integer.MAX_VALUE);
  }

  InputFile read(String name);

  /** A file that appears, or replaces the one of this name, when it is committed. */
  OutputFile write(String name);

  /** Publishes a copy of the content in one step. False if the name is taken. */
  boolean createIfAbsent(String name, Path content);

  /** Removes the file, if it is there. */
  void delete(String name);

  /** Removes a folder that holds nothing, where folders are more than the start of names. */
  default void deleteIfEmpty(String folder) {}

  /** Where a file is, as a path or a URL without secrets, for messages. */
  String address(String name);

  /** Whether both names stand for one file, however each store is spelt. */
  boolean isSameFile(String name, FileStore other, String otherName);
}
