package io.refinery.connectors.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up the connections that flows name. */
public interface Connections {
  /** Null if there is none. One that is set up wrongly throws a {@code DataRefusal}. */
  @Nullable Connection find(String name);

  /** What to do about a connection that is not there. */
  String fixForMissing(String name);

  /** The connection that a source or target names, or a {@link Refusal} that points at the name. */
  default <T extends Connection> T require(Node.Mapping user, Class<T> kind, Access use) {
    Node.Scalar name = (Node.Scalar) user.nearest("connection");
    return require(name.text(), name.span(), kind, use);
  }

  default <T extends Connection> T require(String name, Span at, Class<T> kind, Access use) {
    String called = "connection \"" + name + "\"";
    Connection found = find(name);
    if (found == null) {
      throw new Refusal(at, "there is no " + called, fixForMissing(name));
    } else if (!kind.isInstance(found)) {
      throw new Refusal(
          at, called + " leads to " + found.description() + ", which does not fit here", null);
    } else if (use == Access.WRITE && found.access() == Access.READ) {
      throw new Refusal(at, called + " is only for reading", "name one that is for writing");
    }
    return kind.cast(found);
  }

  /** Where the files are that name no connection. Null leaves them beside the flow's own file. */
  default @Nullable FileConnection workspace() {
    return null;
  }

  /** The {@code file} of a source or target, or null if that is a path beside the flow's own. */
  default @Nullable StoredFile file(Node.Mapping user, String file, Access use) {
    boolean named =
        user.get("connection") instanceof Node.Scalar name && !name.written().matches("|null|~");
    FileConnection connection = named ? require(user, FileConnection.class, use) : workspace();
    try {
      boolean mayBeFolder = use == Access.READ || user.get("partition_by") != null;
      return connection == null
          ? null
          : StoredFile.on(connection, mayBeFolder ? file.replaceFirst("(?<=[^/])/+$", "") : file);
    } catch (DataRefusal refusal) {
      throw new Refusal(user.nearest("file").span(), String.valueOf(refusal.getMessage()), null);
    }
  }

  static Connections ofProcess() {
    return in(System.getenv());
  }

  /** The URLs in the variables called {@code REFINERY_CONNECTION_<NAME>}. */
  static Connections in(Map<String, String> variables) {
    return new ConnectionVariables(variables);
  }
}
