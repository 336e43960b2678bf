package io.refinery.runner;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.StoredFile;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.RealPaths;
import io.refinery.connectors.folder.FileSet;
import io.refinery.connectors.folder.Folder;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Format;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a file that a flow reads or writes is. As text, it is what messages call the file. */
public sealed interface FilePlace {
  /** Where the {@code file} of a source or target leads. */
  static FilePlace of(
      String file, Node.Mapping node, Path flowFile, Connections connections, Access use) {
    StoredFile stored = connections.file(node, file, use);
    try {
      return stored == null ? new Local(flowFile.resolveSibling(file)) : new OnConnection(stored);
    } catch (InvalidPathException e) {
      throw new Refusal(
          node.nearest("file").span(), "no file can have this name here: " + e.getReason(), null);
    }
  }

  /** Its path on this machine, if it has one. */
  @Nullable Path path();

  InputFile read();

  OutputFile write();

  /** The files that it stands for as a source, or null if it is one file. */
  @Nullable FileSet files();

  /** The same place as a folder. */
  Folder folder();

  /** The same text however the place is spelt, as {@link Folder#address} has it. */
  default String address() {
    Path path = path();
    return path == null ? toString() : RealPaths.isStream(path) ? "" : Folder.addressOf(path);
  }

  default @Nullable Format formatByExtension() {
    return FileFormats.byExtension(toString());
  }

  default boolean isSameAs(FilePlace other) {
    if (this instanceof OnConnection one && other instanceof OnConnection two) {
      return one.file.isSameAs(two.file);
    }
    Path mine = path();
    Path theirs = other.path();
    return mine != null && theirs != null && RealPaths.areSameFile(mine, theirs);
  }

  /** A path that the user gave. To write, a dash is standard output. */
  record Local(Path path) implements FilePlace {
    static final Path STANDARD_OUTPUT = Path.of("-");

    boolean isStream() {
      return path.equals(STANDARD_OUTPUT) || RealPaths.isStream(path);
    }

    @Override
    public InputFile read() {
      return InputFile.open(path);
    }

    @Override
    public OutputFile write() {
      return path.equals(STANDARD_OUTPUT) ? OutputFile.standardOutput() : OutputFile.create(path);
    }

    @Override
    public @Nullable FileSet files() {
      return FileSet.local(path);
    }

    @Override
    public Folder folder() {
      return Folder.local(path);
    }

    @Override
    public String toString() {
      return path.toString();
    }
  }

  /** A file in a folder, a bucket or a server's workspace. */
  record OnConnection(StoredFile file) implements FilePlace {
    @Override
    public @Nullable Path path() {
      return file.path();
    }

    @Override
    public InputFile read() {
      return file.read();
    }

    @Override
    public OutputFile write() {
      return file.write();
    }

    @Override
    public @Nullable FileSet files() {
      return FileSet.on(file);
    }

    @Override
    public Folder folder() {
      return Folder.on(file.connection(), file.name());
    }

    @Override
    public String toString() {
      return file.toString();
    }
  }
}
