package io.refinery.local;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;

/** Runs a server as a child process that cannot outlive its parent. */
public final class ServerProcess {
  private ServerProcess() {}

  /**
   * Starts the server, closes it on SIGTERM, and halts as soon as standard input ends, which it
   * does however the parent dies.
   */
  public static void run(Callable<? extends AutoCloseable> start) {
    new Thread(ServerProcess::haltWhenInputEnds, "parent-watch").start();
    try {
      AutoCloseable server = start.call();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> close(server), "shutdown"));
    } catch (Exception e) {
      haltOn(e);
    }
  }

  private static void haltWhenInputEnds() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
      Runtime.getRuntime().halt(0);
    } catch (IOException e) {
      haltOn(e);
    }
  }

  private static void close(AutoCloseable server) {
    try {
      server.close();
    } catch (Exception e) {
      haltOn(e);
    }
  }

  private static void haltOn(Exception cause) {
    cause.printStackTrace(System.err);
    Runtime.getRuntime().halt(1);
  }
}
