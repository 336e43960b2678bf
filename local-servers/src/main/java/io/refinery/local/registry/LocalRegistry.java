package io.refinery.local.registry;

import com.sun.net.httpserver.HttpServer;
import io.refinery.local.ServerProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A schema registry on loopback that speaks Confluent's REST API and keeps its data in a folder.
 */
public final class LocalRegistry implements AutoCloseable {
  private static final int THREADS = 8;

  private final Journal journal;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  private LocalRegistry(Journal journal, int port) throws IOException {
    this.journal = journal;
    RegistryHandler handler = new RegistryHandler(new RegistryApi(new Subjects(journal)));
    // Otherwise each reply waits 40 ms for the acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext("/", handler);
    server.setExecutor(threads);
    server.start();
  }

  /** Returns once the registry answers. Port 0 stands for any free one. */
  public static LocalRegistry start(Path dataDir, int port) throws IOException {
    Journal journal = new Journal(dataDir);
    try {
      return new LocalRegistry(journal, port);
    } catch (IOException | RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  /** Takes the data folder and the port, and serves until the process is ended. */
  public static void main(String[] arguments) {
    ServerProcess.run(() -> start(Path.of(arguments[0]), Integer.parseInt(arguments[1])));
  }

  public String url() {
    return "http://localhost:" + port();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
    try {
      journal.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
