package io.refinery.engine.value;

import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.apache.commons.validator.routines.InetAddressValidator;
import org.jspecify.annotations.Nullable;

/**
 * IP addresses as bytes that sort as the addresses do, with IPv4 before IPv6. The JDK's parser can
 * look up names, which the engine must never do.
 */
final class Addresses {
  private static final String OCTET = "(25[0-5]|2[0-4][0-9]|[01]?[0-9]{1,2})";
  private static final Pattern V4 = Pattern.compile("(" + OCTET + "\\.){3}" + OCTET);
  private static final Pattern V6 = Pattern.compile("([0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f.]{0,15}");

  private Addresses() {}

  static @Nullable Bytes read(String text) {
    if (V4.matcher(text).matches()) {
      return new Bytes(ByteBuffer.allocate(5).put((byte) 4).put(groups(text)).array());
    } else if (!V6.matcher(text).matches()
        || !InetAddressValidator.getInstance().isValidInet6Address(text)) {
      return null;
    }
    String[] aroundZeros = text.split("::", -1);
    ByteBuffer address = ByteBuffer.allocate(17).put((byte) 16).put(groups(aroundZeros[0]));
    if (aroundZeros.length > 1) {
      ByteBuffer end = groups(aroundZeros[1]);
      address.position(address.capacity() - end.remaining()).put(end);
    }
    return new Bytes(address.array());
  }

  private static ByteBuffer groups(String text) {
    ByteBuffer bytes = ByteBuffer.allocate(16);
    for (String group : text.split(":", -1)) {
      if (group.contains(".")) {
        for (String octet : group.split("\\.", -1)) {
          bytes.put((byte) Integer.parseInt(octet));
        }
      } else if (!group.isEmpty()) {
        bytes.putShort((short) Integer.parseInt(group, 16));
      }
    }
    return bytes.flip();
  }
}
