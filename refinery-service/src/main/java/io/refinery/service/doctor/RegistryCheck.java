package io.refinery.service.doctor;

import io.refinery.connectors.ServerAddress;
import io.refinery.connectors.registry.RegistryRefusal;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.Diagnosis;
import org.jspecify.annotations.Nullable;

/** Whether the schema registry answers the service's own client. */
final class RegistryCheck {
  static final String TRUST =
      "for a private certificate authority, set javax.net.ssl.trustStore in JAVA_TOOL_OPTIONS";

  private static final String CHECK = "registry";
  private static final String FIX = "check --registry or REFINERY_REGISTRY_URL";

  /** The client waits only briefly, and a new process is slow to make its first call. */
  private static final int TRIES = 3;

  private RegistryCheck() {}

  static Diagnosis of(@Nullable String url) {
    if (url == null) {
      return Diagnosis.skipped(CHECK, "none is named by --registry or REFINERY_REGISTRY_URL");
    }
    try {
      logIn(new SchemaRegistry(url), TRIES);
      return Diagnosis.ok(CHECK, ServerAddress.parse(url, "--registry", 8081) + " answers");
    } catch (RegistryRefusal refusal) {
      return Diagnosis.problem(CHECK, "the schema registry will not list its subjects", FIX);
    } catch (IllegalArgumentException | UnavailableException fault) {
      String reason = String.valueOf(fault.getMessage());
      return Diagnosis.problem(CHECK, reason, reason.contains("SSLHandshake") ? TRUST : FIX);
    }
  }

  private static void logIn(SchemaRegistry registry, int tries) {
    try {
      registry.requireLogin();
    } catch (UnavailableException away) {
      if (tries == 1 || !away.reason().endsWith("in time")) {
        throw away;
      }
      logIn(registry, tries - 1);
    }
  }
}
