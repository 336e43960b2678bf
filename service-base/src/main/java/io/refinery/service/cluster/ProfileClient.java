package io.refinery.service.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.UnavailableException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks an instance of the profile service about a topic. */
public final class ProfileClient {
  /** Marks a request that an instance has passed on, so that it is not passed on again. */
  public static final String PASSED_ON = "passed_on";

  private static final Duration ANSWER = Duration.ofSeconds(55);

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Cluster.PATIENCE)
          .build();

  private final @Nullable String token;

  /** The token is the one that the services share, if they are guarded. */
  public ProfileClient(@Nullable String token) {
    this.token = token;
  }

  /** A reply, whose body is JSON whatever its status. */
  public record Answer(int status, String json) {
    public Response toResponse() {
      return Response.status(status).type(MediaType.APPLICATION_JSON).entity(json).build();
    }
  }

  /** A request's query, to pass on. An empty parameter counts as none. */
  public static Map<String, String> parametersOf(UriInfo request) {
    return request.getQueryParameters().entrySet().stream()
        .filter(each -> !each.getValue().isEmpty() && !each.getValue().get(0).isBlank())
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().get(0)));
  }

  /**
   * Throws an {@link UnavailableException} if nothing answers.
   *
   * @param view report, hours, checks or drift
   */
  public Answer get(String address, String topic, String view, Map<String, String> parameters) {
    String query =
        parameters.entrySet().stream()
            .map(
                each ->
                    URLEncoder.encode(each.getKey(), UTF_8)
                        + "="
                        + URLEncoder.encode(each.getValue(), UTF_8))
            .collect(Collectors.joining("&"));
    URI uri = URI.create(address + "/api/profiles/" + topic + "/" + view + "?" + query);
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).timeout(ANSWER);
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    try {
      HttpResponse<String> response =
          http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() == 401 || response.statusCode() == 403) {
        throw new UnavailableException(
            "the profile service at %s turns this one away; give both the same REFINERY_ACCESS_SERVICE_TOKEN, and list its name in REFINERY_ACCESS_HOSTS"
                .formatted(address));
      }
      return new Answer(response.statusCode(), response.body());
    } catch (IOException e) {
      throw new UnavailableException(
          "the profile service at " + address + " does not answer; try again", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("the server is stopping", e);
    }
  }
}
