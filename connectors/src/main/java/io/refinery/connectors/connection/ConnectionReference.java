package io.refinery.connectors.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.engine.step.Secrets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A connection without its secret, which is safe to store and to hand to another process.
 *
 * @param url null if the whole URL is in the variable {@code REFINERY_CONNECTION_<NAME>}
 * @param secret the name of the secret that is its password or secret key
 */
public record ConnectionReference(
    String name, Access access, @Nullable String url, @Nullable String secret) {

  /** The connection, with its secret from these environment variables. */
  public Connection resolve(Map<String, String> variables) {
    if (url == null) {
      String given = variables.getOrDefault(ConnectionVariables.variable(name), "").strip();
      if (given.isEmpty()) {
        throw lacking("URL", Connections.in(variables).fixForMissing(name));
      }
      return ConnectionUrls.connect(name, access, given, null);
    }
    Secrets secrets = Secrets.in(variables);
    String value = secret == null ? null : secrets.find(secret);
    if (secret != null && (value == null || value.isBlank())) {
      throw lacking("secret", secrets.fixForMissing(secret));
    }
    // Given no password at all, PostgreSQL's driver would send one from the user's .pgpass.
    return ConnectionUrls.connect(
        name, access, url, value == null && ConnectionUrls.usesJdbc(url) ? "" : value);
  }

  private DataRefusal lacking(String what, String fix) {
    return new DataRefusal("connection \"" + name + "\" lacks its " + what + "; " + fix);
  }
}
