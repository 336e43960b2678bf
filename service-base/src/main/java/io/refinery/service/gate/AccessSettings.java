package io.refinery.service.gate;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/** The settings under {@code refinery.access}. Most are secrets, so they are taken raw. */
@FunctionalInterface
public interface AccessSettings {
  String PREFIX = "refinery.access.";

  @Nullable String raw(String name);

  static AccessSettings from(Config config) {
    return name -> config.getConfigValue(PREFIX + name).getRawValue();
  }

  /** A mounted secret often ends in a line break, and a chart may render an empty value. */
  default Optional<String> find(String name) {
    return Optional.ofNullable(raw(name)).map(String::strip).filter(value -> !value.isEmpty());
  }

  default Optional<String> secret(String name) {
    Optional<String> secret = find(name);
    if (secret.isPresent() && !Grants.isFitSecret(secret.get())) {
      throw new ConfigurationException(PREFIX + name + " " + Grants.SECRET_RULE);
    }
    return secret;
  }

  /** What the services show each other. */
  default @Nullable String serviceToken() {
    return find("service-token").orElse(null);
  }

  /** Whether callers must say who they are. */
  default boolean guards() {
    return Stream.of("token", "file", "oidc.issuer", "service-token", "metrics-token")
        .anyMatch(name -> find(name).isPresent());
  }
}
