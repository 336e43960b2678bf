package io.refinery.engine.value;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** IP addresses as bytes that sort as the addresses do, with IPv4 before IPv6. */
final class Addresses {
  private static final String OCTET = "(25[0-5]|2[0-4][0-9]|[01]?[0-9]{1,2})";
  private static final Pattern V4 = Pattern.compile("(" + OCTET + "\\.){3}" + OCTET);
  private static final Pattern V6 = Pattern.compile("([0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f.]{0,15}");

  private Addresses() {}

  static @Nullable Bytes read(String text) {
    boolean six = V6.matcher(text).matches();
    if (!six && !V4.matcher(text).matches()) {
      return null;
    }
    try {
      // Neither form is ever looked up as a name.
      byte[] address = InetAddress.getByName(six ? "[" + text + "]" : text).getAddress();
      return new Bytes(new ByteSink(17).put(address.length).put(address).toArray());
    } catch (UnknownHostException malformed) {
      return null;
    }
  }
}
