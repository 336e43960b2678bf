package io.refinery.connectors.connection;

import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** A product that holds tables, as its URLs show it. Each is found as a service. */
public interface DatabaseKind {
  List<DatabaseKind> ALL =
      ServiceLoader.load(DatabaseKind.class, DatabaseKind.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  static @Nullable DatabaseKind of(String url) {
    return ALL.stream().filter(kind -> url.startsWith(kind.urlPrefix())).findFirst().orElse(null);
  }

  String title();

  /** How its URLs start, such as {@code jdbc:postgresql:}. */
  String urlPrefix();

  int usualPort();

  /**
   * The options that a URL may have when it comes through the API: none reads files or loads
   * classes.
   */
  List<String> safeOptions(String url);

  /** The URLs of the servers that are sent a connection's secret. */
  default List<String> addresses(String url) {
    return List.of(url);
  }

  /** What its URL needs when Iceberg's library keeps a catalog there. */
  default Map<String, String> optionsForCatalogs() {
    return Map.of();
  }

  /** Whether one connection sees the tables of all the server's databases. */
  boolean spansDatabases();

  /** The schema of a table that names none, for a URL that names this database. */
  String defaultSchema(String url, String database);

  /** Reads a URL, and connects to nothing. */
  TableConnection connection(String name, Access access, String url, @Nullable String secret);
}
