package io.refinery.local.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Response;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.rest.ConnectRestExtension;
import org.apache.kafka.connect.rest.ConnectRestExtensionContext;

/** Keeps the worker's API to the service, as a connector can send the worker's secrets anywhere. */
public final class PasswordOnly implements ConnectRestExtension, ContainerRequestFilter {
  private static final String VARIABLE = "REFINERY_CONNECT_PASSWORD";

  /** The probe, and the calls between workers, whose signatures Connect checks itself. */
  private static final Pattern OPEN =
      Pattern.compile("GET health|POST connectors/[^/]+/tasks|PUT connectors/[^/]+/fence");

  private byte[] expected = {};

  @Override
  public void configure(Map<String, ?> settings) {
    String password = System.getenv().getOrDefault(VARIABLE, "");
    if (!password.matches("[\\w.~-]{16,}")) {
      throw new ConfigException(
          VARIABLE + " needs 16 or more letters and digits; openssl rand -hex 24 makes them");
    }
    byte[] credentials = ("refinery:" + password).getBytes(UTF_8);
    expected = ("Basic " + Base64.getEncoder().encodeToString(credentials)).getBytes(UTF_8);
  }

  @Override
  public void filter(ContainerRequestContext request) {
    byte[] given = String.valueOf(request.getHeaderString("Authorization")).getBytes(UTF_8);
    String call = request.getMethod() + " " + request.getUriInfo().getPath();
    if (!MessageDigest.isEqual(expected, given) && !OPEN.matcher(call).matches()) {
      request.abortWith(Response.status(Response.Status.UNAUTHORIZED).build());
    }
  }

  @Override
  public void register(ConnectRestExtensionContext context) {
    context.configurable().register(this);
  }

  @Override
  public String version() {
    return "1";
  }

  @Override
  public void close() {}
}
