package io.refinery.connectors.store;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.OutputFile;
import java.nio.file.Path;
import java.util.List;

/** The files of a connection that is only for reading. */
public record ReadOnlyStore(String connection, FileStore files) implements FileStore {
  @Override
  public List<Entry> list(String prefix, int most) {
    return files.list(prefix, most);
  }

  @Override
  public InputFile read(String name) {
    return files.read(name);
  }

  @Override
  public OutputFile write(String name) {
    throw refusal();
  }

  @Override
  public boolean createIfAbsent(String name, Path content) {
    throw refusal();
  }

  @Override
  public void delete(String name) {
    throw refusal();
  }

  @Override
  public String address(String name) {
    return files.address(name);
  }

  @Override
  public boolean isSameFile(String name, FileStore other, String otherName) {
    return files.isSameFile(name, other, otherName);
  }

  private DataRefusal refusal() {
    return new DataRefusal(
        "connection \"" + connection + "\" is only for reading; name one that is for writing");
  }
}
