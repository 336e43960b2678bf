package io.refinery.cli.up;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "up",
    description = "Runs a Kafka broker, a schema registry and the service here, until Ctrl-C.")
public final class UpCommand implements Runnable {
  @Mixin private final UpOptions options = new UpOptions();
  @Spec private @Nullable CommandSpec spec;

  @Override
  public void run() {
    try (Servers servers = Servers.start(options, Objects.requireNonNull(spec).commandLine())) {
      servers.watch(Duration.ofMinutes(1), () -> {});
    }
  }
}
