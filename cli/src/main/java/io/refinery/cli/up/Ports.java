package io.refinery.cli.up;

import io.refinery.cli.terminal.CommandFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks the ports before any server starts, so that a clash is one line and not a log. */
final class Ports {
  /** Long enough for the servers of an {@code up} that was just killed to let go. */
  private static final Duration RELEASE = Duration.ofSeconds(2);

  static final int HIGHEST = 65_535;

  private Ports() {}

  static void requireValid(Map<String, Integer> byFlag) {
    Map<Integer, String> taken = new HashMap<>();
    byFlag.forEach(
        (flag, port) -> {
          if (port < 1 || port > HIGHEST) {
            throw CommandFailure.refused(
                "%s takes a port from 1 to %d, not %d".formatted(flag, HIGHEST, port));
          }
          String other = taken.put(port, flag);
          if (other != null) {
            throw CommandFailure.refused(
                "%s and %s are both %d; give each its own port".formatted(other, flag, port));
          }
        });
  }

  static void requireFree(Map<String, Integer> byFlag) {
    if (Polling.until(RELEASE, () -> byFlag.values().stream().allMatch(Ports::isFree))) {
      return;
    }
    List<String> clashes = new ArrayList<>();
    byFlag.forEach(
        (flag, port) -> {
          if (!isFree(port)) {
            String state = port < 1024 ? "is in use or needs privileges" : "is in use";
            clashes.add("port %d %s: choose another with %s".formatted(port, state, flag));
          }
        });
    if (!clashes.isEmpty()) {
      throw CommandFailure.failed(String.join("; ", clashes));
    }
  }

  private static boolean isFree(int port) {
    // macOS grants a loopback port even while another program holds it on all addresses.
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    return canBind(address) && !accepts(address);
  }

  private static boolean canBind(InetSocketAddress address) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(address);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean accepts(InetSocketAddress address) {
    try (Socket socket = new Socket()) {
      socket.connect(address, 500);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
