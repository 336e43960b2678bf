package io.refinery.local.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Turns HTTP into calls of the API, and keeps out what a web page could send to loopback. */
final class RegistryHandler implements HttpHandler {
  private static final int REQUEST_BYTES = 4 * 1024 * 1024;
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:[0-9]+)?");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final RegistryApi api;

  RegistryHandler(RegistryApi api) {
    this.api = api;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Object answer;
      int status = 200;
      try {
        requireLocalCaller(exchange);
        answer = api.answer(request(exchange));
      } catch (RegistryError error) {
        status = error.status();
        answer = Map.of("error_code", error.code(), "message", String.valueOf(error.getMessage()));
      }
      byte[] body =
          answer instanceof RegistryApi.Verbatim verbatim
              ? verbatim.text().getBytes(UTF_8)
              : JSON.writeValueAsBytes(answer);
      exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  /** The registry serves no pages, so a request with an Origin comes from someone else's. */
  private static void requireLocalCaller(HttpExchange exchange) {
    String host = String.valueOf(exchange.getRequestHeaders().getFirst("Host"));
    if (!LOOPBACK.matcher(host).matches() || exchange.getRequestHeaders().containsKey("Origin")) {
      throw new RegistryError(
          RegistryError.FORBIDDEN, "This registry answers only programs that call localhost.");
    }
  }

  private static Request request(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    List<String> path =
        Arrays.stream(uri.getRawPath().replaceAll("^/+|/$", "").split("/", -1))
            .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
            .toList();
    Map<String, String> query = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
      String[] sides = pair.split("=", 2);
      query.put(sides[0], URLDecoder.decode(sides[sides.length - 1], UTF_8));
    }
    return new Request(exchange.getRequestMethod(), path, query, body(exchange));
  }

  private static JsonNode body(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(REQUEST_BYTES + 1);
    if (body.length > REQUEST_BYTES) {
      throw new RegistryError(RegistryError.TOO_LARGE, "A request may have at most 4 MiB.");
    }
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException e) {
      throw new RegistryError(
          RegistryError.BAD_REQUEST, "The request is not JSON: " + e.getOriginalMessage());
    }
  }
}
