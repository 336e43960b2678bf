package io.refinery.service.process;

import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Ends a service that {@code up} started, when {@code up} ends. */
@Singleton
class ParentWatch {
  void start(
      @Observes @Priority(1) StartupEvent start,
      @ConfigProperty(name = "refinery.exit-with-parent") boolean wanted) {
    if (wanted) {
      Thread watch = new Thread(ParentWatch::haltWhenInputEnds, "refinery-parent");
      watch.setDaemon(true);
      watch.start();
    }
  }

  /** The parent holds the other end of standard input, however it comes to end. */
  private static void haltWhenInputEnds() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
