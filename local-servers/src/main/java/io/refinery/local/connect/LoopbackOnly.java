package io.refinery.local.connect;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import org.apache.kafka.connect.rest.ConnectRestExtension;
import org.apache.kafka.connect.rest.ConnectRestExtensionContext;

/** Keeps web pages away from the worker's API, also those whose name leads to this machine. */
public final class LoopbackOnly implements ConnectRestExtension, ContainerRequestFilter {
  @Override
  public void filter(ContainerRequestContext request) {
    String host = String.valueOf(request.getHeaderString("Host"));
    if (!host.matches("(127\\.0\\.0\\.1|localhost)(:\\d+)?")
        || request.getHeaderString("Origin") != null) {
      request.abortWith(Response.status(Response.Status.FORBIDDEN).build());
    }
  }

  @Override
  public void register(ConnectRestExtensionContext context) {
    context.configurable().register(this);
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public String version() {
    return "1";
  }

  @Override
  public void close() {}
}
