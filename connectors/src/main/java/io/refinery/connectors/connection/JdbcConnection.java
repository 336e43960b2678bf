package io.refinery.connectors.connection;

import io.refinery.connectors.DataRefusal;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A database that is reached by JDBC.
 *
 * @param url a secret, as it may hold the password
 * @param password the password, where the URL does not hold it
 */
public record JdbcConnection(String name, Access access, String url, @Nullable String password)
    implements TableConnection {
  // The drivers read neither user:password@host nor ;password=, and would repeat it in an error.
  private static final Pattern URL =
      Pattern.compile(
          "(jdbc:\\w+:)(?:[a-z-]+:)?//"
              + "((?:(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?,?+)++)(?:/([^/?;&=@]*))?(?:\\?.*)?");
  private static final Pattern PASSWORD = Pattern.compile("(?i)password\\d*=([^&]+)");

  public JdbcConnection {
    DatabaseKind kind = DatabaseKind.of(url);
    if (kind == null) {
      throw ConnectionUrls.unknownKind(name);
    } else if (!URL.matcher(url).matches()) {
      throw new DataRefusal(
          "connection \""
              + name
              + "\": its URL is not understood; write "
              + kind.urlPrefix()
              + "//HOST:PORT/DATABASE?user=NAME&password=SECRET");
    }
  }

  public JdbcConnection(String name, Access access, String url) {
    this(name, access, url, null);
  }

  /** The password as a driver takes it: in a URL, not every character can be written. */
  public Properties credentials() {
    Properties credentials = new Properties();
    if (password != null) {
      credentials.setProperty("password", password);
    }
    return credentials;
  }

  public DatabaseKind kind() {
    return Objects.requireNonNull(DatabaseKind.of(url));
  }

  @Override
  public String description() {
    String database = parts().group(3);
    return kind().title()
        + (database == null || database.isEmpty() ? "" : " database " + database)
        + " at "
        + parts().group(2);
  }

  @Override
  public String scope() {
    String hosts =
        parts()
            .group(2)
            .toLowerCase(Locale.ROOT)
            .replace("127.0.0.1", "localhost")
            .replaceAll(":" + kind().usualPort() + "\\b", "");
    return kind().spansDatabases() ? hosts : hosts + "/" + parts().group(3);
  }

  @Override
  public String defaultSchema() {
    return kind().defaultSchema(url, Objects.requireNonNullElse(parts().group(3), ""));
  }

  /** A driver's message without the URL or a password that it may repeat. */
  public String withoutSecrets(String message) {
    String safe = message.replace(url, "…");
    for (MatchResult inUrl : PASSWORD.matcher(url).results().toList()) {
      safe = safe.replace(inUrl.group(1), "…");
    }
    return password == null || password.isEmpty() ? safe : safe.replace(password, "…");
  }

  private MatchResult parts() {
    Matcher matcher = URL.matcher(url);
    return matcher.results().findFirst().orElseThrow();
  }

  @Override
  public String toString() {
    return name + " (" + description() + ")";
  }
}
