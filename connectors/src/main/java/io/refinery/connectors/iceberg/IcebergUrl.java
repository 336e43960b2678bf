package io.refinery.connectors.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.connection.DatabaseKind;
import io.refinery.connectors.connection.JdbcConnection;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The URL of an Iceberg connection, with its secrets. No message repeats any of it. */
public final class IcebergUrl {
  public static final String NO_WAREHOUSE =
      "the URL does not say where new tables go; add warehouse=FOLDER or warehouse=s3://BUCKET/PREFIX";

  static final String PREFIX = "iceberg:";
  static final String WAREHOUSE = "warehouse";

  /** Where the tables' files may lie, if not anywhere. A server sets it for its users. */
  private static final String FOLDERS = "folders";

  private static final List<String> STORAGE =
      List.of(WAREHOUSE, "endpoint", "region", "access_key");
  private static final List<String> OF_REST = List.of("client_id", "oauth_url", "scope");
  private static final List<String> SECRETS =
      List.of("password", "token", "client_secret", "secret_key");
  private static final Pattern NAMED_SECRETS =
      Pattern.compile("(?s)(" + String.join("|", SECRETS) + ")=.*");
  private static final Pattern HTTP =
      Pattern.compile(
          "https?://(?:[A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+])(?::\\d{1,5})?(?:/[\\w.~%:/-]*)?");

  private final String name;
  private final String address;
  private final Map<String, String> options = new HashMap<>();
  private final @Nullable JdbcConnection database;
  private final @Nullable List<Path> folders;

  /**
   * @param secret one of the secrets, or several as in {@code password=…&secret_key=…}
   */
  IcebergUrl(String name, String url, @Nullable String secret) {
    this.name = name;
    address = addressIn(url).replaceFirst("/+$", "");
    Map<String, String> written = ConnectionUrls.options(url);
    boolean jdbc = address.startsWith("jdbc:");
    String confined = written.remove(FOLDERS);
    folders =
        confined == null
            ? null
            : Stream.of(confined.split(",")).map(each -> Path.of(decoded(each))).toList();
    for (String option :
        jdbc
            ? own("catalog", "secret_key")
            : own(OF_REST, "token", "client_secret", "secret_key")) {
      String value = written.remove(option);
      if (value != null && !value.isEmpty()) {
        options.put(option, decoded(value));
      }
    }
    addSecret(secret, jdbc);
    if (jdbc) {
      database = database(written, secret == null ? null : "");
    } else if (!HTTP.matcher(address).matches()) {
      throw refusal(
          "write iceberg: and then a catalog's URL, as in iceberg:https://HOST/PATH?warehouse=NAME or iceberg:jdbc:postgresql://HOST/DATABASE?user=NAME&warehouse=s3://BUCKET/PREFIX");
    } else if (!written.isEmpty()) {
      throw refusal(
          "a REST catalog's URL has only the options "
              + String.join(", ", safeOptions(url))
              + ", and its secrets");
    } else {
      database = null;
    }
    checkOptions();
  }

  public static boolean is(String url) {
    return url.startsWith(PREFIX);
  }

  /**
   * The same URL, with tables that may have no files outside these folders.
   *
   * @param allowed gives the place of a warehouse that is a folder, or refuses it
   */
  public static String confined(
      String name, String url, List<Path> folders, UnaryOperator<Path> allowed) {
    String warehouse = ConnectionUrls.options(url).getOrDefault(WAREHOUSE, "");
    Path folder =
        addressIn(url).startsWith("jdbc:")
            ? folderAt(name, ConnectionUrls.decode(name, warehouse))
            : null;
    // Of two options with one name, the last counts.
    return url
        + (url.contains("?") ? "&" : "?")
        + (folder == null ? "" : WAREHOUSE + "=" + encoded(allowed.apply(folder)) + "&")
        + FOLDERS
        + "="
        + folders.stream().map(IcebergUrl::encoded).collect(joining(","));
  }

  static List<String> safeOptions(String url) {
    String address = addressIn(url);
    DatabaseKind kind = address.startsWith("jdbc:") ? DatabaseKind.of(address) : null;
    return kind == null ? own(OF_REST) : own(kind.safeOptions(address), "catalog");
  }

  /** The catalog, and whatever else is sent a secret. */
  static List<String> addresses(String url) {
    Map<String, String> written = ConnectionUrls.options(url);
    List<String> addresses = new ArrayList<>(List.of(addressIn(url)));
    if (written.containsKey("oauth_url")) {
      addresses.add(ConnectionUrls.decode("", written.get("oauth_url")));
    }
    if (written.containsKey("access_key")) {
      addresses.add("s3://bucket?endpoint=" + written.getOrDefault("endpoint", ""));
    }
    return addresses;
  }

  /** The catalog's own URL, without options. */
  String address() {
    return address;
  }

  /** Null for a REST catalog. */
  @Nullable JdbcConnection database() {
    return database;
  }

  /** Null where files may lie anywhere. */
  @Nullable List<Path> folders() {
    return folders;
  }

  @Nullable String option(String option) {
    return options.get(option);
  }

  /** The name under which a JDBC catalog's database lists its tables. */
  String catalogName() {
    return options.getOrDefault("catalog", "iceberg");
  }

  /** A JDBC catalog without one can write the tables that it has, but make none. */
  public boolean lacksWarehouse() {
    return database != null && !options.containsKey(WAREHOUSE);
  }

  /** Where a JDBC catalog puts a new table, as Iceberg spells a location. */
  @Nullable String warehouseLocation() {
    String warehouse = options.getOrDefault(WAREHOUSE, "");
    Path folder = folderAt(name, warehouse);
    return folder == null
        ? options.get(WAREHOUSE)
        : "file://" + folder.toAbsolutePath().normalize();
  }

  String withoutSecrets(String message) {
    String safe = database == null ? message : database.withoutSecrets(message);
    for (String secret : SECRETS) {
      String value = options.getOrDefault(secret, "");
      safe = value.isEmpty() ? safe : safe.replace(value, "…");
    }
    return safe;
  }

  DataRefusal refusal(String message) {
    return new DataRefusal("connection \"" + name + "\": " + message);
  }

  private void addSecret(@Nullable String secret, boolean jdbc) {
    if (secret == null || secret.isEmpty()) {
      return;
    } else if (NAMED_SECRETS.matcher(secret).matches()) {
      Map<String, String> named = ConnectionUrls.options("?" + secret);
      if (!SECRETS.containsAll(named.keySet())) {
        throw refusal(
            "write a secret of several parts as password=…&secret_key=…, with %26 for & in a value");
      }
      named.forEach((key, value) -> options.put(key, decoded(value)));
    } else if (options.containsKey("access_key") && !options.containsKey("secret_key")) {
      options.put("secret_key", secret);
    } else {
      options.put(
          jdbc ? "password" : options.containsKey("client_id") ? "client_secret" : "token", secret);
    }
  }

  private JdbcConnection database(Map<String, String> forDriver, @Nullable String otherwise) {
    DatabaseKind kind = DatabaseKind.of(address);
    if (kind != null) {
      forDriver.putAll(kind.optionsForCatalogs());
    }
    String query =
        forDriver.entrySet().stream()
            .map(option -> option.getKey() + "=" + option.getValue())
            .collect(joining("&"));
    String password = options.get("password");
    return new JdbcConnection(
        name,
        Access.WRITE,
        query.isEmpty() ? address : address + "?" + query,
        password == null ? otherwise : password);
  }

  private void checkOptions() {
    String oauth = options.get("oauth_url");
    if (options.containsKey("access_key") != options.containsKey("secret_key")) {
      throw refusal(
          "give both access_key and its secret; beside a password or token, write the secret as password=…&secret_key=…");
    } else if (options.containsKey("client_id") != options.containsKey("client_secret")) {
      throw refusal(
          "give both client_id and its secret; beside a secret key, write the secret as client_secret=…&secret_key=…");
    } else if (oauth != null && !HTTP.matcher(oauth).matches()) {
      throw refusal("write its oauth_url as https://HOST/PATH");
    } else if (database != null && options.containsKey(WAREHOUSE)) {
      String location = requireNonNull(warehouseLocation());
      if (!location.matches("(?s)(file:|s3[an]?://.).*")) {
        throw refusal("its warehouse must be a folder, or s3://BUCKET/PREFIX");
      }
    }
  }

  /** Null for a location that is not on this machine. */
  private static @Nullable Path folderAt(String name, String location) {
    if (location.isEmpty()
        || (!location.startsWith("file:") && location.matches("(?s)\\w+://.*"))) {
      return null;
    }
    String path = location.replaceFirst("^file:", "").replace("%", "%25");
    return ConnectionUrls.folder(name, "file:" + path);
  }

  private static String addressIn(String url) {
    return url.substring(PREFIX.length()).split("\\?", 2)[0];
  }

  private static List<String> own(String... more) {
    return own(List.of(), more);
  }

  private static List<String> own(List<String> some, String... more) {
    return Stream.of(STORAGE, some, List.of(more)).flatMap(List::stream).toList();
  }

  private String decoded(String text) {
    return ConnectionUrls.decode(name, text);
  }

  private static String encoded(Path path) {
    return URLEncoder.encode(path.toString(), UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return database == null
        ? "the Iceberg catalog at " + address
        : "the Iceberg catalog " + catalogName() + " in " + database.description();
  }
}
