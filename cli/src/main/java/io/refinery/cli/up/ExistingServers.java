package io.refinery.cli.up;

import io.refinery.cli.terminal.CommandFailure;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the servers that {@code --bootstrap}, {@code --registry} and {@code --connect} name. */
final class ExistingServers {
  private static final Pattern BROKER =
      Pattern.compile("(?:\\w+://)?\\[?([\\w.:%-]+)]?:([1-9]\\d{0,4})");

  private ExistingServers() {}

  /** One broker that answers is enough, as it is for Kafka's clients. */
  static void requireBroker(String bootstrap) {
    List<Probe> probes =
        Arrays.stream(bootstrap.split(",", -1)).map(ExistingServers::broker).toList();
    Set<String> faults = new LinkedHashSet<>();
    for (Probe probe : probes) {
      Optional<String> fault = probe.fault();
      if (fault.isEmpty()) {
        return;
      }
      faults.add(fault.get());
    }
    throw CommandFailure.failed(
        "no broker answers at %s (%s); check --bootstrap, or leave it out to run a local broker"
            .formatted(bootstrap, String.join("; ", faults)));
  }

  static void requireRegistry(String url) {
    require("schema registry", "--registry", url, "/subjects", 8081);
  }

  static void requireConnect(String url) {
    require("Kafka Connect worker", "--connect", url.replaceFirst("/+$", ""), "/connectors", 8083);
  }

  private static void require(String server, String flag, String url, String path, int usualPort) {
    CommandFailure refusal =
        CommandFailure.refused(flag + " takes a URL, such as http://localhost:" + usualPort);
    Optional<String> fault =
        Probe.http(parse(url.replaceFirst("/*\\?.*", "") + path, refusal)).fault();
    if (fault.isPresent()) {
      throw CommandFailure.failed(
          "no %s answers at %s (%s); check %s, or leave it out to run a local one"
              .formatted(server, withoutPassword(url), fault.get(), flag));
    }
  }

  static String withoutPassword(String url) {
    return url.replaceFirst("\\?bearer.*", "").replaceFirst("//.*@", "//");
  }

  private static Probe broker(String address) {
    Matcher parts = BROKER.matcher(address.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > Ports.HIGHEST) {
      throw CommandFailure.refused(
          "--bootstrap takes HOST:PORT, such as localhost:9092, not \"" + address + "\"");
    }
    return Probe.kafka(parts.group(1), Integer.parseInt(parts.group(2)));
  }

  private static URI parse(String url, CommandFailure refusal) {
    try {
      URI uri = new URI(url).parseServerAuthority();
      if (!url.matches("https?://.+") || uri.getHost() == null || uri.getPort() > Ports.HIGHEST) {
        throw refusal;
      }
      return uri;
    } catch (URISyntaxException e) {
      throw refusal;
    }
  }
}
