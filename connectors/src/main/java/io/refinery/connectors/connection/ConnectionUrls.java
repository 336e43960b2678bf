package io.refinery.connectors.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.store.Bucket;
import io.refinery.engine.value.Text;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the URLs of connections. No message repeats one, as it may hold a secret. */
public final class ConnectionUrls {
  private static final Pattern S3 = Pattern.compile("s3://([\\w.-]{1,255})(?:/([^?]*))?(?:\\?.*)?");
  private static final Pattern ENDPOINT =
      Pattern.compile(
          "https?://(?:[A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+])(?::\\d{1,5})?(?:/[\\w.~/-]*)?");
  private static final Pattern AUTHORITY = Pattern.compile("([^/?]*)//([^/?]*)");
  private static final Map<String, Integer> USUAL_PORTS = Map.of("http", 80, "https", 443);
  private static final List<String> S3_OPTIONS =
      List.of("endpoint", "region", "access_key", "secret_key");

  private ConnectionUrls() {}

  /**
   * The connection that a URL stands for.
   *
   * @param secret the password or secret key, where the URL does not hold it
   */
  public static Connection connect(
      String name, Access access, String url, @Nullable String secret) {
    if (url.startsWith("file:")) {
      return new FolderConnection(name, access, folder(name, url));
    } else if (url.startsWith("s3:")) {
      return new S3Connection(name, access, bucket(name, url, secret));
    } else if (WebhookConnection.isUrl(url)) {
      return new WebhookConnection(name, access, url, secret);
    }
    DatabaseKind kind = DatabaseKind.of(url);
    if (kind == null) {
      throw unknownKind(name);
    }
    return kind.connection(name, access, url, secret);
  }

  static DataRefusal unknownKind(String name) {
    String databases =
        DatabaseKind.ALL.stream()
            .map(kind -> kind.urlPrefix() + (kind.urlPrefix().startsWith("jdbc:") ? "//, " : ", "))
            .collect(Collectors.joining());
    return refusal(
        name,
        "its URL must start with " + databases + "file: or s3://, or for a webhook with https://");
  }

  /** What follows the question mark, as it is written. */
  public static Map<String, String> options(String url) {
    Map<String, String> options = new LinkedHashMap<>();
    int query = url.indexOf('?');
    for (String option : query < 0 ? new String[0] : url.substring(query + 1).split("&", -1)) {
      String[] sides = option.split("=", 2);
      if (!option.isEmpty()) {
        options.put(sides[0], sides.length == 1 ? "" : sides[1]);
      }
    }
    return options;
  }

  /** Where a URL's secret is sent, each as a host in small letters and a port. */
  public static List<String> hosts(String url) {
    DatabaseKind kind = DatabaseKind.of(url);
    return (kind == null ? List.of(url) : kind.addresses(url))
        .stream().flatMap(address -> hostsAt(address).stream()).distinct().toList();
  }

  /** Whether a database is reached by JDBC, for its own tables or as a catalog. */
  public static boolean usesJdbc(String url) {
    return url.matches("(?s)(\\w+:)?jdbc:.*");
  }

  private static List<String> hostsAt(String url) {
    String place = url;
    if (url.startsWith("s3:")) {
      String endpoint = decode("", options(url).getOrDefault("endpoint", ""));
      place = endpoint.isEmpty() ? "https://amazonaws.com" : endpoint;
    }
    Matcher authority = AUTHORITY.matcher(Text.lower(place));
    boolean named = authority.lookingAt() && !authority.group(2).isEmpty();
    String scheme = Text.lower(place).replaceFirst("(?s)^(\\w*).*", "$1");
    DatabaseKind kind = DatabaseKind.of(Text.lower(place));
    String port = ":" + (kind == null ? USUAL_PORTS.getOrDefault(scheme, 0) : kind.usualPort());
    return Stream.of((named ? authority.group(2) : "localhost").split(",", -1))
        .map(host -> host.matches(".*:\\d+") ? host : host + port)
        .toList();
  }

  /** The path in a {@code file:} URL, which may be relative. */
  public static Path folder(String name, String url) {
    String path = url.substring("file:".length()).replaceFirst("^//(localhost)?(?=/)", "");
    if (path.isEmpty() || path.startsWith("//")) {
      throw refusal(name, "write a folder's URL as file:///whole/path or file:relative/path");
    }
    try {
      return Path.of(decode(name, path));
    } catch (InvalidPathException e) {
      throw refusal(name, "no folder can have this name: " + e.getReason());
    }
  }

  private static Bucket bucket(String name, String url, @Nullable String secret) {
    Matcher parts = S3.matcher(url);
    Map<String, String> options = options(url);
    if (!parts.matches() || !S3_OPTIONS.containsAll(options.keySet())) {
      throw refusal(
          name,
          "its URL is not understood; write s3://BUCKET/PREFIX?endpoint=URL&region=REGION&access_key=KEY");
    }
    options.replaceAll((option, value) -> decode(name, value));
    if (secret != null) {
      options.put("secret_key", secret);
    }
    String prefix = parts.group(2) == null ? "" : decode(name, parts.group(2));
    return bucket(name, parts.group(1), prefix, options);
  }

  /** A place in a bucket, with the decoded options of an {@code s3:} URL. */
  public static Bucket bucket(
      String name, String bucket, String prefix, Map<String, String> given) {
    Map<String, String> options = new LinkedHashMap<>(given);
    options.values().removeIf(String::isEmpty);
    String endpoint = options.get("endpoint");
    String region = options.getOrDefault("region", endpoint == null ? "" : "us-east-1");
    String accessKey = options.get("access_key");
    String secretKey = options.get("secret_key");
    if (!region.matches("[a-z0-9][a-z0-9-]{0,39}")) {
      throw refusal(
          name,
          "add the bucket's region to its URL, as in region=eu-west-1, or the endpoint of a server that is not Amazon's");
    } else if ((accessKey == null) != (secretKey == null)) {
      throw refusal(
          name, "give both access_key and its secret, or neither for a bucket that is open to all");
    }
    return new Bucket(
        bucket,
        prefix.isEmpty() || prefix.endsWith("/") ? prefix : prefix + "/",
        endpoint == null ? null : endpoint(name, endpoint),
        region,
        accessKey,
        secretKey,
        null);
  }

  private static URI endpoint(String name, String text) {
    DataRefusal unfit = refusal(name, "write its endpoint as https://HOST or http://HOST:PORT");
    try {
      URI endpoint = URI.create(text.replaceFirst("/$", ""));
      if (!ENDPOINT.matcher(text).matches()
          || endpoint.getHost() == null
          || endpoint.getPort() > 65_535) {
        throw unfit;
      }
      return endpoint;
    } catch (IllegalArgumentException e) {
      throw unfit;
    }
  }

  /** A plus sign stays one: paths and Amazon's keys have them. */
  public static String decode(String name, String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw refusal(name, "write a percent sign in its URL as %25");
    }
  }

  private static DataRefusal refusal(String name, String message) {
    return new DataRefusal("connection \"" + name + "\": " + message);
  }
}
