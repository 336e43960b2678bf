package io.refinery.cli.up;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** What both services need beside the access variables that they inherit. */
final class AccessVariables {
  private static final String PREFIX = "REFINERY_ACCESS_";
  private static final String SERVICE_TOKEN = UUID.randomUUID().toString();

  private AccessVariables() {}

  static Map<String, String> addedTo(Map<String, String> own) {
    Map<String, String> all = new HashMap<>(own);
    if (!given("FILE").isEmpty()) {
      // Children run in the data folder.
      all.put(PREFIX + "FILE", Path.of(given("FILE")).toAbsolutePath().toString());
    }
    if (given("SERVICE_TOKEN").isEmpty()
        && Stream.of("TOKEN", "FILE", "OIDC_ISSUER", "METRICS_TOKEN")
            .anyMatch(name -> !given(name).isEmpty())) {
      all.put(PREFIX + "SERVICE_TOKEN", SERVICE_TOKEN);
    }
    return all;
  }

  private static String given(String name) {
    return System.getenv().getOrDefault(PREFIX + name, "").strip();
  }
}
