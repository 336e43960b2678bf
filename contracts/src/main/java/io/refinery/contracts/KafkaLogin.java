package io.refinery.contracts;

import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a SASL login needs beyond the operator's settings, in every process that reaches Kafka. */
public final class KafkaLogin {
  public static final String TOKEN_ENDPOINT = "sasl.oauthbearer.token.endpoint.url";
  public static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
  public static final String ALLOWED_FILES = "org.apache.kafka.sasl.oauthbearer.allowed.files";

  private static final String OAUTH = "org.apache.kafka.common.security.oauthbearer.OAuthBearer";
  private static final String IAM = "software.amazon.msk.auth.iam.IAM";

  private KafkaLogin() {}

  /**
   * Adds the classes that the mechanism implies to a client's settings, and lets this process use
   * the token endpoint that they name. Whatever the operator has set stays.
   */
  public static void prepare(Map<String, String> settings) {
    String mechanism = settings.getOrDefault("sasl.mechanism", "").strip();
    String endpoint = settings.getOrDefault(TOKEN_ENDPOINT, "").strip();
    if (mechanism.equals("AWS_MSK_IAM")) {
      useModule(settings, IAM + "LoginModule");
      settings.putIfAbsent("sasl.client.callback.handler.class", IAM + "ClientCallbackHandler");
    } else if (mechanism.equals("OAUTHBEARER") && !endpoint.isEmpty()) {
      useModule(settings, OAUTH + "LoginModule");
      // Kafka's default ignores the endpoint, and makes up an unsigned token.
      settings.putIfAbsent("sasl.login.callback.handler.class", OAUTH + "LoginCallbackHandler");
      allow(ALLOWED_URLS, endpoint);
      allow(ALLOWED_FILES, assertionFiles(settings));
    }
  }

  private static void useModule(Map<String, String> settings, String loginModule) {
    if (System.getProperty("java.security.auth.login.config") == null) {
      settings.putIfAbsent("sasl.jaas.config", loginModule + " required;");
    }
  }

  private static String assertionFiles(Map<String, String> settings) {
    return Stream.of("file", "private.key.file", "template.file")
        .map(name -> settings.get("sasl.oauthbearer.assertion." + name))
        .filter(Objects::nonNull)
        .map(file -> Path.of(file.strip()).toAbsolutePath().toString())
        .collect(Collectors.joining(","));
  }

  /** Kafka 4 allows none by default, lest a connector's settings name one. These are no such. */
  private static void allow(String property, String list) {
    if (!list.isEmpty()) {
      System.getProperties().putIfAbsent(property, list);
    }
  }
}
