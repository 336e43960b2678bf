package io.refinery.service.gate;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps an API without authentication to this machine, and away from other sites' pages. */
final class Loopback {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final String NAME = "(localhost|127(\\." + OCTET + "){3}|\\[::1])";
  private static final Pattern ADDRESS = Pattern.compile(NAME + "|::1", Pattern.CASE_INSENSITIVE);
  private static final Pattern HOST =
      Pattern.compile(NAME + "(:\\d{1,5})?", Pattern.CASE_INSENSITIVE);

  private Loopback() {}

  static boolean isAddress(String address) {
    return ADDRESS.matcher(address).matches();
  }

  /** Why a request with these headers is turned away, if it is. */
  static @Nullable String objection(@Nullable String host, @Nullable String origin) {
    if (host == null || !HOST.matcher(host).matches()) {
      return "this server answers only to localhost and loopback addresses";
    } else if (origin != null
        && !origin.equalsIgnoreCase("http://" + host)
        && !origin.equalsIgnoreCase("https://" + host)) {
      return "pages of other sites may not call this server";
    }
    return null;
  }
}
