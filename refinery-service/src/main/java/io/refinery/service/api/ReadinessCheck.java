package io.refinery.service.api;

import io.refinery.service.catalog.CatalogFollower;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Ready once the flows have been read. A later outage is answered, so it is no reason to leave. */
@Readiness
@Singleton
class ReadinessCheck implements HealthCheck {
  private final CatalogFollower follower;

  ReadinessCheck(CatalogFollower follower) {
    this.follower = follower;
  }

  @Override
  public HealthCheckResponse call() {
    return HealthCheckResponse.named("flows read from Kafka").status(follower.isLoaded()).build();
  }
}
