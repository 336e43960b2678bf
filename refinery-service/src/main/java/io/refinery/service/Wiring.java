package io.refinery.service;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.refinery.connectors.connection.ConnectionVariables;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.job.Memory;
import io.refinery.contracts.report.Diagnosis;
import io.refinery.engine.dataset.Datasets;
import io.refinery.runner.Plugins;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.connection.ServerConnections;
import io.refinery.service.control.ControlPlane;
import io.refinery.service.control.ControlSettings;
import io.refinery.service.doctor.WorkspaceCheck;
import io.refinery.service.gate.AccessSettings;
import io.refinery.service.job.JobSettings;
import io.refinery.service.profile.ProfileSettings;
import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.kafka.FlowStreams;
import io.refinery.stream.kafka.KafkaFlowStreams;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Turns the service's settings into beans, and starts the control plane. */
@Singleton
class Wiring {
  private static final String CONNECTION = "refinery.connection.";

  @Produces
  @Singleton
  KafkaAccess kafka(Config config) {
    return KafkaAccess.from(config);
  }

  @Produces
  @Singleton
  SchemaRegistry registry(Config config) {
    // Taken raw, as a password may hold what looks like an expression.
    return new SchemaRegistry(config.getConfigValue("refinery.registry.url").getRawValue());
  }

  @Produces
  @Singleton
  InstantSource clock() {
    return Clock.systemUTC();
  }

  @Produces
  @Singleton
  FlowStreams streams(
      KafkaAccess kafka,
      ControlSettings settings,
      Datasets datasets,
      MeterRegistry meters,
      RecordFormats formats,
      Config config) {
    return new KafkaFlowStreams(
        kafka,
        settings.data().resolve("streams"),
        datasets,
        meters,
        formats,
        config.getValue("refinery.streams.standbys", Integer.class));
  }

  @Produces
  @Singleton
  ControlSettings settings(Config config) {
    return new ControlSettings(
        config.getValue("refinery.data", Path.class),
        config.getValue("refinery.types", ReadOptions.Inference.class),
        connections(config),
        new JobSettings(
            config.getValue("refinery.jobs.at-once", Integer.class),
            Memory.read(
                Node.Scalar.of(config.getValue("refinery.jobs.most-memory", String.class)))),
        config.getConfigValue("refinery.connect.url").getRawValue(),
        new ProfileSettings(
            config
                .getOptionalValue("refinery.profiles.url", String.class)
                .map(url -> url.replaceFirst("/+$", ""))
                .orElse(null),
            config.getValue("refinery.profiles.by-default", Boolean.class),
            AccessSettings.from(config).serviceToken()));
  }

  private static ServerConnections connections(Config config) {
    Map<String, String> variables = new HashMap<>(System.getenv());
    for (String name : config.getPropertyNames()) {
      if (name.startsWith(CONNECTION)) {
        variables.putIfAbsent(
            ConnectionVariables.variable(name.substring(CONNECTION.length())),
            Objects.requireNonNullElse(config.getConfigValue(name).getRawValue(), ""));
      }
    }
    Path workspace = config.getValue("refinery.workspace", Path.class);
    try {
      Files.createDirectories(workspace);
    } catch (IOException e) {
      throw new UncheckedIOException("the workspace " + workspace + " cannot be made", e);
    }
    Diagnosis found = WorkspaceCheck.of(workspace);
    if (found.fix() != null) {
      // Flows between topics do without it.
      Logger.getLogger(Wiring.class).warnf("%s; %s", found.message(), found.fix());
    }
    return new ServerConnections(
        workspace,
        config.getOptionalValues("refinery.folders", Path.class).orElse(List.of()),
        config.getOptionalValues("refinery.read-only-connections", String.class).orElse(List.of()),
        Map.copyOf(variables),
        AccessSettings.from(config).guards());
  }

  /** Plugins come before anything looks a step up. */
  void loadPlugins(@Observes @Priority(1) StartupEvent start) {
    Plugins.load();
  }

  void start(@Observes StartupEvent start, ControlPlane control) {
    control.start();
  }
}
