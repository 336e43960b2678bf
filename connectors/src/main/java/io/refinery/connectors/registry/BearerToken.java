package io.refinery.connectors.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.refinery.connectors.ServerAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The bearer token that a registry's address asks for in its query, under the names that
 * Confluent's clients use: given outright, or fetched with OAuth's client credentials.
 */
final class BearerToken {
  private static final String PREFIX = "bearer.auth.";
  private static final String ISSUER = "issuer.endpoint.url";
  private static final Set<String> SETTINGS =
      Set.of(
          "token",
          ISSUER,
          "client.id",
          "client.secret",
          "scope",
          "logical.cluster",
          "identity.pool.id");
  private static final long USUAL_SECONDS = 300;

  private final Map<String, String> settings = new HashMap<>();
  private @Nullable String fetched;
  private long renewAt;

  BearerToken(@Nullable String query) {
    for (String pair : query == null ? new String[0] : query.split("&", -1)) {
      String[] sides = pair.split("=", 2);
      if (sides.length < 2
          || !sides[0].startsWith(PREFIX)
          || !SETTINGS.contains(sides[0].substring(PREFIX.length()))) {
        throw new IllegalArgumentException(
            "after its ?, the schema registry's address takes only "
                + SETTINGS.stream()
                    .sorted()
                    .map(name -> PREFIX + name + "=…")
                    .collect(Collectors.joining(", ")));
      }
      settings.put(
          sides[0].substring(PREFIX.length()),
          URLDecoder.decode(sides[1].replace("+", "%2B"), UTF_8));
    }
    // The HTTP client would refuse these only later, in a message that repeats them.
    if (settings.containsKey(ISSUER)) {
      var unused = ServerAddress.parse(settings.get(ISSUER), PREFIX + ISSUER, 443);
    } else if (!settings.getOrDefault("token", "").matches("[!-~]*")) {
      throw new IllegalArgumentException(PREFIX + "token has a character that no token has");
    }
  }

  /** The function sends a request to the issuer, and gives its answer. */
  void authorize(HttpRequest.Builder request, Function<HttpRequest.Builder, JsonNode> issuer) {
    String token = settings.containsKey(ISSUER) ? current(issuer) : settings.get("token");
    if (token != null) {
      request.setHeader("Authorization", "Bearer " + token);
    }
    Optional.ofNullable(settings.get("logical.cluster"))
        .ifPresent(id -> request.setHeader("target-sr-cluster", id));
    Optional.ofNullable(settings.get("identity.pool.id"))
        .ifPresent(id -> request.setHeader("Confluent-Identity-Pool-Id", id));
  }

  /** The registry has refused it, so the next call fetches another. */
  synchronized void discard() {
    fetched = null;
  }

  private synchronized String current(Function<HttpRequest.Builder, JsonNode> issuer) {
    if (fetched == null || System.nanoTime() - renewAt >= 0) {
      String client = encoded("client.id") + ":" + encoded("client.secret");
      JsonNode answer =
          issuer.apply(
              HttpRequest.newBuilder(URI.create(settings.getOrDefault(ISSUER, "")))
                  .header(
                      "Authorization",
                      "Basic " + Base64.getEncoder().encodeToString(client.getBytes(UTF_8)))
                  .header("Content-Type", "application/x-www-form-urlencoded")
                  .POST(
                      HttpRequest.BodyPublishers.ofString(
                          "grant_type=client_credentials"
                              + (settings.containsKey("scope")
                                  ? "&scope=" + encoded("scope")
                                  : ""))));
      fetched = answer.path("access_token").asText();
      renewAt =
          System.nanoTime()
              + TimeUnit.SECONDS.toNanos(answer.path("expires_in").asLong(USUAL_SECONDS)) / 2;
    }
    return fetched;
  }

  private String encoded(String setting) {
    return URLEncoder.encode(settings.getOrDefault(setting, ""), UTF_8);
  }
}
