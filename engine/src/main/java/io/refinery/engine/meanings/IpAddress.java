package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;

@Means(
    name = "ip_address",
    help = "An IPv4 or IPv6 address.",
    valid = {"192.0.2.1", "2001:db8::1"},
    invalid = {"192.0.2.256", "192.0.2"},
    hints = "ip")
final class IpAddress implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return Hosts.isAddress(cell.text());
  }
}
