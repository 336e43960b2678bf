package io.refinery.service.access;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Documents;
import io.refinery.service.catalog.DeclinedException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.AnnotatedElement;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request, known by the method that it was matched to, so that no spelling of its URL matters.
 *
 * @param path from after {@code /api/}, with a star for each parameter
 * @param subject the first parameter's value, or nothing
 */
record ApiCall(String method, String path, String subject, ContainerRequestContext request) {
  private static final Pattern PARAMETER = Pattern.compile("\\{(\\w+)[^/]*}");
  private static final int MOST_JSON_BYTES = 32 << 20;

  // Of two values for one key, the resource might take the other.
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

  static ApiCall of(ContainerRequestContext request, ResourceInfo resource) {
    String template =
        Stream.<AnnotatedElement>of(resource.getResourceClass(), resource.getResourceMethod())
            .flatMap(part -> Stream.ofNullable(part.getAnnotation(Path.class)))
            .map(Path::value)
            .collect(Collectors.joining("/"))
            .replaceFirst("^/api/", "");
    Matcher first = PARAMETER.matcher(template);
    String subject =
        first.find() ? request.getUriInfo().getPathParameters().getFirst(first.group(1)) : "";
    String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
    return new ApiCall(method, first.replaceAll("*"), subject, request);
  }

  String operation() {
    return method + " " + path;
  }

  boolean reads() {
    return method.equals("GET");
  }

  boolean isUnder(String start) {
    return (path + "/").startsWith(start + "/");
  }

  /** The name of the thing in a project, where the path has one. */
  String name() {
    return Objects.requireNonNullElse(
        request.getUriInfo().getPathParameters().getFirst("name"), subject);
  }

  @Nullable String query(String name) {
    String value = request.getUriInfo().getQueryParameters().getFirst(name);
    return value == null || value.isEmpty() ? null : value;
  }

  /** Throws a {@code Refusal} for a body that is no document's text. */
  String text() {
    return Documents.decode(body(Limits.FLOW_BYTES + 1));
  }

  JsonNode json() {
    try {
      return JSON.readTree(body(MOST_JSON_BYTES));
    } catch (IOException e) {
      throw DeclinedException.refused(subject, "the request's body is not JSON; see /q/openapi");
    }
  }

  /** The resource then gets these bytes and no others. */
  private byte[] body(int most) {
    try {
      byte[] body = request.getEntityStream().readNBytes(most);
      request.setEntityStream(new ByteArrayInputStream(body));
      return body;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
