package io.refinery.connectors.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.refinery.connectors.ServerAddress;
import io.refinery.contracts.UnavailableException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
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

/**
 * Calls a registry's REST API. Its address may hold a user and a password, or the settings of a
 * {@link BearerToken}. Credentials go into a header, and into no message.
 */
final class RegistryConnection {
  /** A stream thread may make a few calls for one record, inside a transaction of 10 seconds. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();
  private final ServerAddress address;
  private final BearerToken token;
  private volatile boolean hasAnswered;

  /** A GET, or a POST where there is a body. */
  record Call(String path, @Nullable JsonNode body) {}

  record Reply(Call call, int status, JsonNode body) {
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
    token = new BearerToken(URI.create(url).getRawQuery());
  }

  Reply call(String path, @Nullable JsonNode body) {
    Call call = new Call(path, body);
    HttpRequest.Builder request =
        address.request(path).header("Accept", MEDIA_TYPE + ", application/json");
    if (body != null) {
      request.header("Content-Type", MEDIA_TYPE);
      request.POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    }
    token.authorize(request, toIssuer -> issued(call, toIssuer));
    Reply reply = send(call, request, "");
    if (reply.isSuccess() || reply.isAbsence()) {
      hasAnswered = true;
    }
    return reply;
  }

  /** Whether a registry has ever answered at this address. */
  boolean hasAnswered() {
    return hasAnswered;
  }

  private JsonNode issued(Call call, HttpRequest.Builder request) {
    Reply reply = send(call, request, "needs a token, whose issuer ");
    if (!reply.isSuccess() || !reply.body.path("access_token").isTextual()) {
      throw away(call, "needs a token, whose issuer gives none (HTTP " + reply.status + ")");
    }
    return reply.body;
  }

  /** The body of a reply that says yes. A reply that says neither yes nor no is an outage. */
  JsonNode require(Reply reply) {
    if (reply.isSuccess()) {
      return reply.body;
    } else if (reply.isAbsence() || List.of(409, 413, 422).contains(reply.status)) {
      throw new RegistryRefusal(reply.body.path("message").asText("HTTP " + reply.status));
    } else if (reply.status == 401 || reply.status == 403) {
      token.discard();
      throw away(
          reply.call,
          "denies access (HTTP " + reply.status + "); check the user and password, or the token");
    }
    throw away(
        reply.call,
        reply.status >= 429
            ? "is out of order (HTTP " + reply.status + ")"
            : "does not answer as a schema registry does (HTTP " + reply.status + ")");
  }

  private Reply send(Call call, HttpRequest.Builder request, String who) {
    CompletableFuture<HttpResponse<byte[]>> response =
        http.sendAsync(request.timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofByteArray());
    try {
      // The request's own time-out ends with the reply's headers.
      return reply(call, response.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      throw away(call, who + "does not answer in time");
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      throw away(
          call,
          who
              + (cause instanceof HttpTimeoutException
                  ? "does not answer in time"
                  : "cannot be reached"
                      + (cause instanceof ConnectException ? "" : " (" + cause + ")")));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw away(call, who + "had not answered when the call was interrupted");
    } finally {
      response.cancel(true);
    }
  }

  private static Reply reply(Call call, HttpResponse<byte[]> response) {
    try {
      return new Reply(call, response.statusCode(), JSON.readTree(response.body()));
    } catch (IOException notJson) {
      return new Reply(call, response.statusCode(), MissingNode.getInstance());
    }
  }

  /**
   * For a reply that says yes, but not what was asked. Only asking anew can tell when that ends.
   */
  UnavailableException nonsense(String lacking) {
    return new UnavailableException(name() + " answers without " + lacking, () -> true);
  }

  private UnavailableException away(Call call, String what) {
    return new UnavailableException(name() + " " + what, () -> isAnswered(call));
  }

  private boolean isAnswered(Call call) {
    try {
      require(call(call.path, call.body));
      return true;
    } catch (RegistryRefusal no) {
      return true;
    } catch (UnavailableException still) {
      return false;
    }
  }

  private String name() {
    return "the schema registry at " + address;
  }
}
