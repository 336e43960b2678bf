package io.refinery.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A throw-away database server on loopback, run from Debian's package. It ends with the JVM. */
public final class DatabaseServer {
  public static final String USER = "tester";
  public static final String PASSWORD = "hush-7f3k9";

  private static final Path POSTGRESQL_VERSIONS = Path.of("/usr/lib/postgresql");
  private static final Path MARIADB = Path.of("/usr/sbin/mariadbd");
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

  /** The databases, by the names in their JDBC URLs. */
  public enum Product {
    POSTGRESQL,
    MARIADB;

    public boolean isInstalled() {
      return this == POSTGRESQL
          ? postgreSqlPrograms().isPresent()
          : Files.exists(DatabaseServer.MARIADB);
    }
  }

  private final Product product;
  private final Path folder;
  private final Path data;
  private final int port;
  private @Nullable Running running;

  private DatabaseServer(Product product) throws IOException {
    this.product = product;
    folder = Files.createTempDirectory("refinery-database");
    data = folder.resolve("data");
    port = FreePorts.take(1)[0];
  }

  /** A new server, started. */
  public static DatabaseServer of(Product product) {
    try {
      DatabaseServer server = new DatabaseServer(product);
      Runtime.getRuntime().addShutdownHook(new Thread(server::remove));
      server.install();
      server.start();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Product product() {
    return product;
  }

  /** The URL of one of its databases, with user and password. */
  public String url(String database) {
    return "jdbc:%s://127.0.0.1:%d/%s?user=%s&password=%s"
        .formatted(product.name().toLowerCase(Locale.ROOT), port, database, USER, PASSWORD);
  }

  /** The URL of the database that is always there. */
  public String url() {
    return url(product == Product.POSTGRESQL ? "postgres" : "mysql");
  }

  /** Starts it, on the port and with the data that it had, and waits until it answers. */
  public synchronized void start() {
    Running started =
        Running.start(
            folder,
            product == Product.POSTGRESQL
                ? postgreSql(
                    "postgres",
                    "-D",
                    data.toString(),
                    "-p",
                    "" + port,
                    "-h",
                    "127.0.0.1",
                    "-k",
                    "",
                    "--wal_level=logical",
                    "-F")
                : mariaDb(
                    MARIADB.toString(),
                    "--port=" + port,
                    "--bind-address=127.0.0.1",
                    "--socket=" + folder.resolve("socket"),
                    "--init-file=" + folder.resolve("user.sql"),
                    "--innodb-flush-log-at-trx-commit=2"));
    running = started;
    await().atMost(Duration.ofMinutes(2)).until(() -> !started.process().isAlive() || answers());
    if (!started.process().isAlive()) {
      throw new IllegalStateException(product + " did not start:\n" + started.err());
    }
  }

  /** Stops it, and cuts its clients off. */
  public void stop() {
    // On SIGTERM, PostgreSQL would wait for its clients.
    end(product == Product.POSTGRESQL ? "INT" : "TERM");
  }

  /** Ends it with no checkpoint and no word to its clients. */
  public void crash() {
    end(product == Product.POSTGRESQL ? "QUIT" : "KILL");
  }

  private synchronized void end(String signal) {
    Running stopping = running;
    running = null;
    if (stopping != null) {
      Running.signal(stopping.process().pid(), signal);
      stopping.process().onExit().join();
    }
  }

  private boolean answers() {
    try (Connection connection = DriverManager.getConnection(url())) {
      return connection.isValid(0);
    } catch (SQLException notYet) {
      return false;
    }
  }

  private void install() throws IOException {
    if (product == Product.POSTGRESQL) {
      Path password = Files.writeString(folder.resolve("password"), PASSWORD);
      if (AS_ROOT) {
        Files.setOwner(
            folder,
            folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        Files.setPosixFilePermissions(password, PosixFilePermissions.fromString("r--r--r--"));
      }
      Running.start(
              folder,
              postgreSql(
                  "initdb",
                  "-D",
                  data.toString(),
                  "-U",
                  USER,
                  "--pwfile=" + password,
                  "-A",
                  "md5",
                  "-E",
                  "UTF8",
                  "--no-locale",
                  "--no-sync"))
          .result();
    } else {
      Files.writeString(
          folder.resolve("user.sql"),
          "GRANT ALL ON *.* TO %s@'127.0.0.1' IDENTIFIED BY '%s' WITH GRANT OPTION;\n"
              .formatted(USER, PASSWORD));
      Running.start(folder, mariaDb("/usr/bin/mariadb-install-db", "--skip-test-db")).result();
    }
  }

  /** PostgreSQL refuses to run as root. */
  private static List<String> postgreSql(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (AS_ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.add(postgreSqlPrograms().orElseThrow().resolve(program).toString());
    command.addAll(List.of(arguments));
    return command;
  }

  private List<String> mariaDb(String program, String... arguments) {
    List<String> command = new ArrayList<>(List.of(program, "--no-defaults", "--datadir=" + data));
    command.addAll(
        List.of("--skip-name-resolve", "--innodb-log-file-size=16M", "--tmpdir=" + folder));
    if (AS_ROOT) {
      command.add("--user=root");
    }
    command.addAll(List.of(arguments));
    return command;
  }

  private static Optional<Path> postgreSqlPrograms() {
    try (Stream<Path> versions = Files.list(POSTGRESQL_VERSIONS)) {
      return versions
          .map(version -> version.resolve("bin"))
          .filter(programs -> Files.exists(programs.resolve("initdb")))
          .max(Comparator.naturalOrder());
    } catch (IOException notInstalled) {
      return Optional.empty();
    }
  }

  private void remove() {
    stop();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
