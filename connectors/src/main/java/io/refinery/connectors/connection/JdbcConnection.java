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
 * A PostgreSQL or MariaDB database.
 *
 * @param url a secret, as it may hold the password
 * @param password the password, where the URL does not hold it
 */
public record JdbcConnection(String name, Access access, String url, @Nullable String password)
    implements Connection {
  // Neither driver reads user:password@host or ;password=, and both would repeat it in an error.
  private static final Pattern URL =
      Pattern.compile(
          "jdbc:(postgresql|mariadb):(?:[a-z-]+:)?//"
              + "((?:(?:[\\w.-]+|\\[[\\w:.%]+])(?::\\d{1,5})?,?+)++)(?:/([^/?;&=@]*))?(?:\\?.*)?");
  private static final Pattern PASSWORD = Pattern.compile("(?i)password\\d*=([^&]+)");
  private static final Pattern SCHEMA = Pattern.compile("[?&]currentSchema=([^&,]+)");

  public JdbcConnection {
    if (!URL.matcher(url).matches()) {
      throw new DataRefusal(
          "connection \""
              + name
              + "\": its URL is not understood; write jdbc:postgresql://HOST:PORT/DATABASE?user=NAME&password=SECRET, or the same with jdbc:mariadb");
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

  public boolean isPostgreSql() {
    return parts().group(1).equals("postgresql");
  }

  @Override
  public String description() {
    String database = parts().group(3);
    return (isPostgreSql() ? "PostgreSQL" : "MariaDB")
        + (database == null || database.isEmpty() ? "" : " database " + database)
        + " at "
        + parts().group(2);
  }

  /** What two connections have in common if their tables of one schema and name are the same. */
  public String scope() {
    String hosts =
        parts()
            .group(2)
            .toLowerCase(Locale.ROOT)
            .replace("127.0.0.1", "localhost")
            .replaceAll(isPostgreSql() ? ":5432\\b" : ":3306\\b", "");
    return isPostgreSql() ? hosts + "/" + parts().group(3) : hosts;
  }

  /** The schema of a table that names none, as far as the URL tells. */
  public String defaultSchema() {
    return isPostgreSql()
        ? SCHEMA.matcher(url).results().map(found -> found.group(1)).findFirst().orElse("public")
        : Objects.requireNonNullElse(parts().group(3), "");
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
