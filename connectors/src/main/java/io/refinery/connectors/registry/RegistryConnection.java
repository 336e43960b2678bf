package io.refinery.connectors.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.refinery.connectors.ServerAddress;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Calls a registry's REST API. Credentials go into a header, and into no message. */
final class RegistryConnection {
  /** A stream thread may make a few calls for one record, inside a transaction of 10 seconds. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();
  private final ServerAddress address;

  record Reply(HttpRequest request, int status, JsonNode body) {
    boolean isSuccess() {
      return status == 200 && body.isContainerNode();
    }

    /** The registry's own word that a subject, version or schema does not exist. */
    boolean isAbsence() {
      return status == 404 && body.path("error_code").asInt() / 100 == 404;
    }
  }

  RegistryConnection(String url) {
    address = ServerAddress.parse(url, "the schema registry's address", 8081);
  }

  /** Sends a GET, or a POST where there is a body. */
  Reply call(String path, @Nullable JsonNode body) {
    HttpRequest.Builder request =
        address.request(path).timeout(PATIENCE).header("Accept", MEDIA_TYPE + ", application/json");
    if (body != null) {
      request.header("Content-Type", MEDIA_TYPE);
      request.POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    }
    return call(request.build());
  }

  private Reply call(HttpRequest request) {
    HttpResponse<byte[]> response = send(request);
    try {
      return new Reply(request, response.statusCode(), JSON.readTree(response.body()));
    } catch (IOException notJson) {
      return new Reply(request, response.statusCode(), MissingNode.getInstance());
    }
  }

  /** The body of a reply that says yes. A reply that says neither yes nor no is an outage. */
  JsonNode require(Reply reply) {
    if (reply.isSuccess()) {
      return reply.body;
    } else if (reply.isAbsence() || List.of(409, 413, 422).contains(reply.status)) {
      throw new RegistryRefusal(reply.body.path("message").asText("HTTP " + reply.status));
    } else if (reply.status == 401 || reply.status == 403) {
      throw away(
          reply.request, "denies access (HTTP " + reply.status + "); check the user and password");
    }
    throw away(
        reply.request,
        reply.status >= 429
            ? "is out of order (HTTP " + reply.status + ")"
            : "does not answer as a schema registry does (HTTP " + reply.status + ")");
  }

  private HttpResponse<byte[]> send(HttpRequest request) {
    CompletableFuture<HttpResponse<byte[]>> response =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    try {
      // The request's own time-out ends with the reply's headers.
      return response.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw away(request, "does not answer in time");
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      throw away(
          request,
          cause instanceof HttpTimeoutException
              ? "does not answer in time"
              : "cannot be reached"
                  + (cause instanceof ConnectException ? "" : " (" + cause + ")"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw away(request, "had not answered when the call was interrupted");
    } finally {
      response.cancel(true);
    }
  }

  /**
   * For a reply that says yes, but not what was asked. Only asking anew can tell when that ends.
   */
  RegistryAway nonsense(String lacking) {
    return new RegistryAway(name() + " answers without " + lacking, () -> true);
  }

  private RegistryAway away(HttpRequest request, String what) {
    return new RegistryAway(name() + " " + what, () -> isAnswered(request));
  }

  private boolean isAnswered(HttpRequest request) {
    try {
      require(call(request));
      return true;
    } catch (RegistryRefusal no) {
      return true;
    } catch (RegistryAway still) {
      return false;
    }
  }

  private String name() {
    return "the schema registry at " + address;
  }
}
