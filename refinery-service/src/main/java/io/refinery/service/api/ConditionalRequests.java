package io.refinery.service.api;

import io.refinery.service.catalog.BaseVersion;
import io.refinery.service.catalog.RequestConditions;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.util.Map;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Takes {@code If-Match} and {@code Idempotency-Key} from every call, for the controller. */
class ConditionalRequests {
  static final String IDEMPOTENCY_KEY = "Idempotency-Key";

  @ServerRequestFilter
  void begin(ContainerRequestContext request) {
    String key = request.getHeaderString(IDEMPOTENCY_KEY);
    String base = request.getHeaderString(HttpHeaders.IF_MATCH);
    String name = request.getUriInfo().getPathParameters().getFirst("name");
    String call = request.getMethod() + " " + request.getUriInfo().getPath();
    new RequestConditions(
            key == null || key.isBlank() ? null : call + " " + key,
            base == null || name == null ? Map.of() : Map.of(name, BaseVersion.parse(name, base)))
        .begin();
  }

  @ServerResponseFilter
  void end() {
    RequestConditions.end();
  }
}
