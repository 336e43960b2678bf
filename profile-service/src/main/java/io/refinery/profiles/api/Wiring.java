package io.refinery.profiles.api;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.contracts.Topics;
import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.document.Node;
import io.refinery.profiles.ProfileService;
import io.refinery.profiles.config.ProfileSettings;
import io.refinery.service.cluster.KafkaAccess;
import io.refinery.service.gate.AccessSettings;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Clock;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Makes the service from its settings, and starts and stops it. */
@Singleton
class Wiring {
  @Produces
  @Singleton
  ProfileService service(Config config, MeterRegistry meters) {
    return new ProfileService(
        KafkaAccess.from(config),
        // Taken raw, as a password may hold what looks like an expression.
        new SchemaRegistry(config.getConfigValue("refinery.registry.url").getRawValue()),
        new ProfileSettings(
            Topics.PROFILES,
            config.getValue("refinery.data", Path.class),
            config.getValue("refinery.profiles.address", String.class),
            Scalars.duration(
                Node.Scalar.of(config.getValue("refinery.profiles.retention", String.class))),
            config.getValue("refinery.profiles.partitions", Integer.class),
            AccessSettings.from(config).serviceToken()),
        meters,
        Clock.systemUTC());
  }

  @Produces
  @Readiness
  HealthCheck ready(ProfileService service) {
    return () ->
        HealthCheckResponse.named("topics read from Kafka").status(service.isReady()).build();
  }

  void start(@Observes StartupEvent start, ProfileService service) {
    service.start();
  }

  void stop(@Disposes ProfileService service) {
    service.close();
  }
}
