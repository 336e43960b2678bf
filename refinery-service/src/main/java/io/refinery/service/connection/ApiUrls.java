package io.refinery.service.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.connection.ConnectionVariables;
import io.refinery.connectors.connection.DatabaseKind;
import java.util.regex.Pattern;

/** What a URL may say when it comes through the API rather than from the operator. */
final class ApiUrls {
  private static final Pattern SECRET =
      Pattern.compile("(?i)[?&;](?:\\w*password\\d*|pwd|secret\\w*)=|://[^/?:@]*:[^?@]*@");
  private static final Pattern TOKEN = Pattern.compile("[?&](?:token|client_secret)=");

  private ApiUrls() {}

  /** Throws a {@link DataRefusal} that repeats nothing of the URL. */
  static void check(String name, String url) {
    String called = "connection \"" + name + "\": ";
    DatabaseKind kind = DatabaseKind.of(url);
    if ((!url.startsWith("file:") && SECRET.matcher(url).find())
        || (kind != null && TOKEN.matcher(url).find())) {
      throw new DataRefusal(
          called
              + "its URL holds a password or secret key, which would be stored; take it out, set it as REFINERY_SECRET_<NAME> where the server starts, and give NAME as the connection's secret");
    }
    // A list of what is safe, as drivers keep gaining options that read files or load classes.
    if (kind != null && !kind.safeOptions(url).containsAll(ConnectionUrls.options(url).keySet())) {
      throw new DataRefusal(
          called
              + "its URL may have only these options, as others can read the server's files or load classes: "
              + String.join(", ", kind.safeOptions(url))
              + "; the operator can give any URL as "
              + ConnectionVariables.variable(name));
    }
  }
}
