package io.refinery.connectors.connection;

import io.refinery.engine.value.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Connections that are environment variables, for a run without a server. */
public final class ConnectionVariables implements Connections {
  public static final String PREFIX = "REFINERY_CONNECTION_";

  private final Map<String, String> variables;

  ConnectionVariables(Map<String, String> variables) {
    this.variables = Map.copyOf(variables);
  }

  @Override
  public @Nullable Connection find(String name) {
    String url = variables.getOrDefault(variable(name), "").strip();
    return url.isEmpty() ? null : ConnectionUrls.connect(name, Access.WRITE, url, null);
  }

  @Override
  public String fixForMissing(String name) {
    return "set the environment variable "
        + variable(name)
        + " to its URL, which starts with jdbc:, iceberg:, file: or s3://";
  }

  public static String variable(String name) {
    return PREFIX + Text.upper(name).replaceAll("[.-]", "_");
  }
}
