package io.refinery.cli.up;

import io.refinery.cli.terminal.CommandFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * Holds the port of a server that is not running yet, and starts the server when the first client
 * comes. That client is turned away, and has to try again.
 */
final class OnDemandPort {
  private final ServerSocket socket;

  /** Port 0 is any that is free. */
  OnDemandPort(int port) {
    try {
      socket = new ServerSocket(port, 1, InetAddress.getAllByName(UpOptions.HOST)[0]);
    } catch (IOException e) {
      throw CommandFailure.failed("cannot listen on port " + port + ": " + e.getMessage());
    }
  }

  int port() {
    return socket.getLocalPort();
  }

  String url() {
    return "http://" + UpOptions.HOST + ":" + port();
  }

  /** Gives up the port, to a server that starts without being called. */
  int release() {
    try (socket) {
      return port();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void onRing(Runnable start) {
    Thread thread =
        new Thread(
            () -> {
              try (socket) {
                socket.accept().close();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
              start.run();
            },
            "doorbell");
    thread.setDaemon(true);
    thread.start();
  }
}
