package io.refinery.service.gate;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.refinery.contracts.Limits;
import io.refinery.contracts.report.ApiError;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** What every request passes first, health and metrics included. */
@Singleton
class Gate {
  private static final int BEFORE_ALL_ROUTES = 1_000;

  /** Runs before anything else starts, and so before the socket is opened. */
  void requireLoopback(
      @Observes @Priority(0) StartupEvent start,
      @ConfigProperty(name = "quarkus.http.host") String address) {
    if (!Loopback.isAddress(address)) {
      throw new ConfigurationException(
          "Refinery has no authentication, so it will not listen on "
              + address
              + "; set quarkus.http.host to 127.0.0.1");
    }
  }

  void install(@Observes Filters filters) {
    filters.register(Gate::admit, BEFORE_ALL_ROUTES);
  }

  private static void admit(RoutingContext context) {
    HttpServerRequest request = context.request();
    // HTTP/2 has no Host header.
    String host = request.authority() == null ? null : request.authority().toString();
    String objection = Loopback.objection(host, request.getHeader("Origin"));
    String length = request.getHeader("Content-Length");
    context.response().putHeader("X-Content-Type-Options", "nosniff");
    if (objection != null) {
      turnAway(context, 403, objection);
    } else if (length != null && Long.parseLong(length) > Limits.UPLOAD_BYTES) {
      turnAway(context, 413, Limits.UPLOAD_TOO_LARGE);
    } else {
      context.next();
    }
  }

  private static void turnAway(RoutingContext context, int status, String message) {
    context
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", "application/json")
        .putHeader("Connection", "close")
        .end(Json.encode(new ApiError(message, List.of())));
  }
}
