package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNullElse;

import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.connection.FolderConnection;
import io.refinery.connectors.connection.S3Connection;
import io.refinery.connectors.store.Bucket;
import io.refinery.connectors.store.FileStore;
import io.refinery.connectors.store.FolderStore;
import io.refinery.engine.value.Values;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the store behind a location that a catalog names. The connection's own key goes only to the
 * connection's own endpoint, and a folder must be among those that it may reach.
 */
final class Warehouse {
  private static final Pattern S3 = Pattern.compile("(?s)s3[an]?://([\\w.-]{1,255})/+(.+)");
  private static final Pattern LOCAL = Pattern.compile("(?s)(?:file:(?://(?:localhost)?)?)?(/.+)");
  private static final int MOST_CLIENTS = 16;

  /** A file in its store. */
  record Place(FileStore store, String name) {}

  private final String connection;
  private final IcebergUrl url;
  private final Access use;
  private final Map<Bucket, FileStore> buckets = new HashMap<>();

  Warehouse(IcebergConnection connection, Access use) {
    this.connection = connection.name();
    url = connection.url();
    this.use = use;
  }

  /**
   * @param vended the settings that the catalog gives for this location
   */
  Place find(String location, Map<String, String> vended) {
    Matcher s3 = S3.matcher(location);
    Matcher local = LOCAL.matcher(location);
    if (s3.matches()) {
      return new Place(store(bucket(s3.group(1), vended)), s3.group(2));
    } else if (!local.matches() || location.indexOf('\0') >= 0) {
      throw url.refusal(
          "the catalog names "
              + Values.quote(location)
              + ", which is neither in a folder nor on S3");
    }
    Path path = FolderStore.real(Path.of(local.group(1)));
    Path parent = requireNonNullElse(path.getParent(), path);
    for (Path folder : requireNonNullElse(url.folders(), List.of(parent))) {
      Path root = FolderStore.real(folder);
      if (path.startsWith(root)) {
        return new Place(
            new FolderConnection(connection, use, root).store(), root.relativize(path).toString());
      }
    }
    throw url.refusal(
        "the catalog names %s, which is outside the workspace; have the operator add its folder to REFINERY_FOLDERS"
            .formatted(location));
  }

  private Bucket bucket(String name, Map<String, String> vended) {
    boolean ownKey = url.option("access_key") != null;
    Map<String, String> given = ownKey ? Map.of() : vended;
    Map<String, String> options = new HashMap<>();
    options.put("endpoint", own("endpoint", given.getOrDefault("s3.endpoint", "")));
    options.put(
        "region",
        own("region", vended.getOrDefault("client.region", vended.getOrDefault("s3.region", ""))));
    options.put("access_key", own("access_key", given.getOrDefault("s3.access-key-id", "")));
    options.put("secret_key", own("secret_key", given.getOrDefault("s3.secret-access-key", "")));
    return ConnectionUrls.bucket(connection, name, "", options)
        .inSession(given.get("s3.session-token"));
  }

  private String own(String option, String otherwise) {
    return requireNonNullElse(url.option(option), otherwise);
  }

  /** The library reads manifests on several threads. */
  private synchronized FileStore store(Bucket bucket) {
    if (buckets.size() > MOST_CLIENTS) {
      // A catalog may vend new keys whenever a table is loaded.
      buckets.clear();
    }
    return buckets.computeIfAbsent(bucket, each -> new S3Connection(connection, use, each).store());
  }
}
