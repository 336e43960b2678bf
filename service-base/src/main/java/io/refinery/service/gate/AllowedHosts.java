package io.refinery.service.gate;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a server answers to. Another site can point a name of its own at the server, but not an
 * address, so only names have to be listed.
 *
 * @param beyondLoopback whether any IP address will do, as probes and scrapers call by address
 * @param names each a name, or {@code *.} and a domain
 */
record AllowedHosts(boolean beyondLoopback, List<String> names) {
  static final AllowedHosts LOOPBACK = new AllowedHosts(false, List.of());

  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final Pattern LOCAL =
      Pattern.compile("localhost|127(\\." + OCTET + "){3}|\\[::1]|::1", Pattern.CASE_INSENSITIVE);
  private static final Pattern ADDRESS =
      Pattern.compile(OCTET + "(\\." + OCTET + "){3}|\\[[0-9a-f:.]+]");
  private static final Pattern PORT = Pattern.compile(":\\d{1,5}$");

  static AllowedHosts from(AccessSettings settings) {
    return settings.guards()
        ? new AllowedHosts(
            true,
            Stream.of(settings.find("hosts").orElse("").split(",", -1))
                .map(name -> withoutPort(name.strip()))
                .filter(name -> !name.isEmpty())
                .toList())
        : LOOPBACK;
  }

  static boolean isLoopback(String address) {
    return LOCAL.matcher(address).matches();
  }

  boolean admits(String host) {
    String name = withoutPort(host);
    return isLoopback(name)
        || (beyondLoopback && ADDRESS.matcher(name).matches())
        || names.stream()
            .anyMatch(
                own -> own.startsWith("*.") ? name.endsWith(own.substring(1)) : own.equals(name));
  }

  /** Why a request with these headers is turned away, if it is. */
  @Nullable String objection(@Nullable String host, @Nullable String origin) {
    if (host == null || !admits(host)) {
      return beyondLoopback
          ? "this server does not answer to that name; add it to REFINERY_ACCESS_HOSTS"
          : "this server answers only to localhost and loopback addresses";
    } else if (origin != null
        && !origin.equalsIgnoreCase("http://" + host)
        && !origin.equalsIgnoreCase("https://" + host)) {
      return "pages of other sites may not call this server";
    }
    return null;
  }

  private static String withoutPort(String host) {
    return PORT.matcher(host).replaceFirst("").toLowerCase(Locale.ROOT);
  }
}
