package io.refinery.service.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.stored.StoredDefinition;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.step.Secrets;
import io.refinery.engine.value.Text;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.CatalogChanges;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.project.Definitions;
import io.refinery.service.usage.FlowOutline;
import io.refinery.service.usage.ProjectBlocks;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds each secret to the hosts that may be sent it: those that the operator lists, or else those
 * of the first connection that named it, even once that is gone.
 */
record SecretHosts(Map<String, String> variables) {
  private static final String PREFIX = "REFINERY_HOSTS_FOR_";
  private static final String KIND = "secret";

  /** No project has this name, so a binding outlives them all. */
  private static final String NO_PROJECT = "";

  /** Throws a {@link DataRefusal} unless the operator's list, if there is one, has the hosts. */
  void requireListed(String name, ConnectionDefinition definition) {
    String secret = definition.secret();
    List<String> listed = secret == null ? null : listed(secret);
    if (secret != null && listed != null) {
      requireAmong(name, secret, definition.url(), listed);
    }
  }

  /** The same for a connection that is about to be stored, with or without a list. */
  void requireBound(String name, ConnectionDefinition definition, Catalog catalog) {
    String secret = definition.secret();
    if (secret == null || listed(secret) != null) {
      requireListed(name, definition);
      return;
    }
    Set<String> bound = boundTo(secret, catalog);
    if (!bound.isEmpty()) {
      requireAmong(name, secret, definition.url(), List.copyOf(bound));
    } else if (hasAnotherUse(secret, catalog)) {
      throw refusal(name, secret, "a flow or a job uses its secret for something else");
    }
  }

  /** Keeps the binding of a connection that is about to be replaced or deleted. */
  void remember(ConnectionDefinition leaving, CatalogChanges changes) {
    String secret = leaving.secret();
    if (secret != null) {
      String variable = Secrets.variable(secret);
      String hosts = String.join(",", boundTo(secret, changes.catalog()));
      changes.put(
          EntryKind.DEFINITION,
          Definitions.id(KIND, NO_PROJECT, variable),
          new StoredDefinition(KIND, NO_PROJECT, variable, 1, hosts, changes.now()));
    }
  }

  private static Set<String> boundTo(String secret, Catalog catalog) {
    String variable = Secrets.variable(secret);
    Set<String> hosts = new TreeSet<>();
    StoredDefinition kept = Definitions.find(catalog, KIND, NO_PROJECT, variable);
    if (kept != null) {
      hosts.addAll(List.of(kept.getText().split(",", -1)));
    }
    for (StoredDefinition stored : catalog.all(EntryKind.DEFINITION)) {
      if (stored.getKind().equals(ConnectionRules.KIND)) {
        ConnectionDefinition other = ConnectionDefinition.parse(stored.getName(), stored.getText());
        if (other.secret() != null && Secrets.variable(other.secret()).equals(variable)) {
          hosts.addAll(ConnectionUrls.hosts(other.url()));
        }
      }
    }
    return hosts;
  }

  /** As the key of a step, or in a connector's settings. */
  private static boolean hasAnotherUse(String secret, Catalog catalog) {
    String variable = Secrets.variable(secret);
    List<StoredVersion> versions = catalog.all(EntryKind.VERSION);
    Stream<FlowOutline> jobs =
        catalog.all(EntryKind.DEFINITION).stream()
            .filter(stored -> stored.getKind().equals("job"))
            .flatMap(job -> outlineOf(job, catalog));
    return versions.stream().anyMatch(version -> version.getText().contains(variable + "}"))
        || Stream.concat(versions.stream().map(FlowOutline::of), jobs)
            .flatMap(outline -> outline.secrets().stream())
            .anyMatch(used -> Secrets.variable(used).equals(variable));
  }

  private static Stream<FlowOutline> outlineOf(StoredDefinition job, Catalog catalog) {
    try {
      Flow flow = Job.parse(job.getText()).flow();
      return Stream.of(FlowOutline.of(ProjectBlocks.current(flow, job.getProject(), catalog)));
    } catch (Refusal unreadable) {
      return Stream.empty();
    }
  }

  private @Nullable List<String> listed(String secret) {
    String list = variables.get(variable(secret));
    return list == null ? null : List.of(Text.lower(list).strip().split("\\s*,\\s*", -1));
  }

  private static void requireAmong(String name, String secret, String url, List<String> allowed) {
    for (String host : ConnectionUrls.hosts(url)) {
      if (!allowed.contains(host) && !allowed.contains(host.replaceFirst(":\\d+$", ""))) {
        throw refusal(
            name, secret, "its secret is bound to " + String.join(", ", allowed) + ", not " + host);
      }
    }
  }

  private static DataRefusal refusal(String name, String secret, String fault) {
    return new DataRefusal(
        "connection \"%s\": %s; use another secret, or have the operator list its hosts in %s"
            .formatted(name, fault, variable(secret)));
  }

  private static String variable(String secret) {
    return PREFIX + Secrets.variable(secret).substring(Secrets.variable("").length());
  }
}
