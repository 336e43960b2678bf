package io.refinery.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Arrays;

/** Ports on loopback that nothing listens on. */
public final class FreePorts {
  private FreePorts() {}

  /** Each is held until the last is found, so that they differ. */
  public static int[] take(int count) {
    if (count == 0) {
      return new int[0];
    }
    try (ServerSocket held = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int[] ports = Arrays.copyOf(take(count - 1), count);
      ports[count - 1] = held.getLocalPort();
      return ports;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
