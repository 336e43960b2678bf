package io.refinery.cli.up;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.cli.terminal.Terminal;
import io.refinery.contracts.report.Diagnosis;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the servers that {@code --bootstrap}, {@code --registry} and {@code --connect} name. */
final class ExistingServers {
  private static final Pattern BROKER =
      Pattern.compile("(?:\\w+://)?\\[?([\\w.:%-]+)]?:([1-9]\\d{0,4})");

  private ExistingServers() {}

  /** The services would wait for minutes on a server that does not let them in. */
  static void requireLogins(UpOptions options, PrintWriter notes) {
    List<String> problems = new ArrayList<>();
    new Doctor(options.bootstrap, options.registry, options.connect)
        .checkLogins(
            found -> {
              String line =
                  ChildLog.withoutReady(Terminal.line(found.message() + "; " + found.fix()));
              if (found.result() == Diagnosis.Result.PROBLEM) {
                problems.add(line);
              } else if (found.result() == Diagnosis.Result.WARNING) {
                notes.println("note: " + line);
              }
            });
    if (!problems.isEmpty()) {
      throw CommandFailure.failed(String.join("\n", problems));
    }
  }

  static void requireWellFormed(
      @Nullable String bootstrap, @Nullable String registry, @Nullable String connect) {
    if (bootstrap != null) {
      List.of(bootstrap.split(",", -1)).forEach(ExistingServers::requireBroker);
    }
    if (registry != null && !isUrl(registry)) {
      throw CommandFailure.refused("--registry takes a URL, such as http://localhost:8081");
    } else if (connect != null && !isUrl(connect)) {
      throw CommandFailure.refused("--connect takes a URL, such as http://localhost:8083");
    }
  }

  static String withoutPassword(String url) {
    return url.replaceFirst("\\?bearer.*", "").replaceFirst("//.*@", "//");
  }

  private static void requireBroker(String address) {
    Matcher parts = BROKER.matcher(address.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > Ports.HIGHEST) {
      throw CommandFailure.refused(
          "--bootstrap takes HOST:PORT, such as localhost:9092, not \"%s\""
              .formatted(address.replaceFirst(".*@", "…@")));
    }
  }

  private static boolean isUrl(String url) {
    try {
      URI uri = new URI(url).parseServerAuthority();
      return url.matches("https?://.+") && uri.getHost() != null && uri.getPort() <= Ports.HIGHEST;
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
