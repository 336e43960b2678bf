package io.refinery.engine.value;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A range of IP addresses, such as {@code 10.0.0.0/8}. One address alone is a range too. */
@Written(as = "network")
public final class Network {
  private static final Pattern FORM = Pattern.compile("([^/]++)(?:/(\\d{1,3}))?");
  private static final int IPV4_BITS = 32;
  private static final int IPV6_BITS = 128;
  private static final BigInteger MAPPED_IPV4 = BigInteger.valueOf(0xFFFF).shiftLeft(IPV4_BITS);

  private final BigInteger start;
  private final int freeBits;

  private Network(BigInteger address, int freeBits) {
    this.freeBits = freeBits;
    start = address.shiftRight(freeBits);
  }

  public static Network read(Node node) {
    String text = Text.strip(Scalars.scalar(node).text());
    Matcher parts = FORM.matcher(text);
    BigInteger address = parts.matches() ? number(parts.group(1)) : null;
    int bits = text.contains(":") ? IPV6_BITS : IPV4_BITS;
    int fixed = address == null || parts.group(2) == null ? bits : Integer.parseInt(parts.group(2));
    if (address == null || fixed > bits) {
      throw new Refusal(
          node.span(),
          Values.quote(text) + " is not a network",
          "write it like 10.0.0.0/8 or 2001:db8::/32");
    }
    return new Network(address, bits - fixed);
  }

  /** True, false, or a {@link Failure} for text that is no address. */
  public Object holds(String address) {
    BigInteger number = number(Text.strip(address));
    return number == null
        ? Failure.of(address, "is not an IP address")
        : (Object) number.shiftRight(freeBits).equals(start);
  }

  /** Servers that listen on both write an IPv4 address as ::ffff:10.0.0.1, so the two are one. */
  private static @Nullable BigInteger number(String text) {
    Bytes address = Addresses.read(text);
    if (address == null) {
      return null;
    }
    byte[] bytes = address.array();
    BigInteger number = new BigInteger(1, bytes, 1, bytes.length - 1);
    return bytes[0] * Byte.SIZE == IPV4_BITS ? number.or(MAPPED_IPV4) : number;
  }
}
