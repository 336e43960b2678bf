package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.responses.ConfigResponse;

/**
 * Connects to a REST catalog, which may not send the client's secrets elsewhere or name classes.
 */
final class RestCatalogs {
  /** What is taken from the settings that a catalog answers with. */
  private static final Pattern ACCEPTED =
      Pattern.compile(
          "prefix|namespace-separator|rest-page-size|client\\.region|s3\\..*|table-(default|override)\\..*");

  private RestCatalogs() {}

  static void initialize(RESTSessionCatalog catalog, IcebergUrl url) {
    Map<String, String> settings = new HashMap<>();
    settings.put(CatalogProperties.URI, url.address());
    settings.put("rest.client.max-retries", "1");
    settings.put("rest.client.connection-timeout-ms", "5000");
    settings.put("rest.client.socket-timeout-ms", "60000");
    settings.put("rest-metrics-reporting-enabled", "false");
    for (String option : List.of(IcebergUrl.WAREHOUSE, "scope", "token")) {
      Optional.ofNullable(url.option(option)).ifPresent(value -> settings.put(option, value));
    }
    boolean signsIn = url.option("client_id") != null;
    if (signsIn) {
      settings.put("credential", url.option("client_id") + ":" + url.option("client_secret"));
    }
    settings.put("rest.auth.type", signsIn || url.option("token") != null ? "oauth2" : "none");
    settings.put(
        "oauth2-server-uri",
        requireNonNullElse(url.option("oauth_url"), url.address() + "/v1/oauth/tokens"));
    settings.put("token-refresh-enabled", String.valueOf(signsIn));
    settings.put("token-exchange-enabled", "false");
    if (url.option("access_key") == null) {
      settings.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
    }
    // The library would send the value of the environment variable that follows.
    if (settings.values().stream().anyMatch(value -> value.startsWith("env:"))) {
      throw url.refusal("no option or secret of a REST catalog may start with env:");
    }
    catalog.initialize("rest", settings);
  }

  static RESTClient client(Map<String, String> settings) {
    return filtering(
        HTTPClient.builder(settings)
            .uri(settings.get(CatalogProperties.URI))
            .withHeaders(RESTUtil.configHeaders(settings))
            .build());
  }

  /** The library has no hook between fetching a catalog's settings and obeying them. */
  private static RESTClient filtering(RESTClient client) {
    return (RESTClient)
        Proxy.newProxyInstance(
            RESTClient.class.getClassLoader(),
            new Class<?>[] {RESTClient.class},
            (proxy, method, arguments) -> {
              Object answer;
              try {
                answer = method.invoke(client, arguments);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
              if (answer instanceof RESTClient withSession) {
                return filtering(withSession);
              }
              return answer instanceof ConfigResponse config
                  ? ConfigResponse.builder()
                      .withDefaults(accepted(config.defaults()))
                      .withOverrides(accepted(config.overrides()))
                      .withEndpoints(config.endpoints())
                      .build()
                  : answer;
            });
  }

  private static Map<String, String> accepted(Map<String, String> settings) {
    Map<String, String> kept = new HashMap<>(settings);
    kept.keySet().removeIf(ACCEPTED.asMatchPredicate().negate());
    return kept;
  }
}
