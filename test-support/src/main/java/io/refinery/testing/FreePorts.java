package io.refinery.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Ports on loopback that nothing listens on. They lie below those that the system hands out, which
 * any connection could take before a server has started, or while it restarts.
 */
public final class FreePorts {
  private static final int FIRST = 23_000;
  private static final int COUNT = 9_000;

  /** Each JVM begins at another, as tests run side by side. */
  private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(COUNT));

  private FreePorts() {}

  public static int[] take(int count) {
    return IntStream.generate(() -> FIRST + NEXT.getAndIncrement() % COUNT)
        .filter(FreePorts::isFree)
        .limit(count)
        .toArray();
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
