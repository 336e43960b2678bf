package io.refinery.testing;

import io.refinery.local.broker.LocalBroker;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import org.testcontainers.kafka.KafkaContainer;

/**
 * One real broker for all the tests of a JVM, started on first use: the embedded one, or a
 * container under the Maven profile {@code testcontainers}. Tests keep apart by their topics'
 * names.
 */
public final class SharedBroker {
  private static @Nullable String bootstrap;

  private SharedBroker() {}

  public static synchronized String bootstrap() {
    if (bootstrap == null) {
      bootstrap = Boolean.getBoolean("refinery.testcontainers") ? inContainer() : embedded();
    }
    return bootstrap;
  }

  /** The broker ends with the JVM; its data stays under {@code target} for a look afterwards. */
  private static String embedded() {
    try {
      Path target = Files.createDirectories(Path.of("target"));
      return LocalBroker.start(Files.createTempDirectory(target, "broker"), 0).bootstrap();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String clientVersion() {
    Properties about = new Properties();
    try (InputStream in = Admin.class.getResourceAsStream("/kafka/kafka-version.properties")) {
      about.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return about.getProperty("version");
  }

  /** Testcontainers removes the container when the JVM ends. */
  private static String inContainer() {
    KafkaContainer container =
        new KafkaContainer("apache/kafka:" + clientVersion())
            .withEnv("KAFKA_LOG_RETENTION_MS", "-1");
    container.start();
    return container.getBootstrapServers();
  }
}
