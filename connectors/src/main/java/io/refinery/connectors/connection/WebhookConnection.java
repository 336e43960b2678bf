package io.refinery.connectors.connection;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An address that takes messages. Its path is often a secret, so no text here repeats it. */
public final class WebhookConnection implements Connection {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final class Shared {
    // It follows no redirect, which would take the token to another place.
    static final HttpClient HTTP =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();

    private Shared() {}
  }

  private final String name;
  private final Access access;
  private final URI address;
  private final @Nullable String token;

  WebhookConnection(String name, Access access, String url, @Nullable String token) {
    this.name = name;
    this.access = access;
    this.token = token == null ? null : token.strip();
    address = parse(url);
    if (this.token != null && !this.token.matches("[ -~]+")) {
      throw new DataRefusal(
          called() + "its secret is sent in a header, so it must be one line of ASCII");
    }
  }

  public static boolean isUrl(String url) {
    return url.matches("(?is)https?:.*");
  }

  private URI parse(String url) {
    DataRefusal unfit =
        new DataRefusal(
            called()
                + "write a webhook's URL as https://HOST/PATH, and give a token as its secret");
    try {
      URI uri = new URI(url);
      if (uri.getHost() == null || uri.getPort() > 65_535 || uri.getUserInfo() != null) {
        throw unfit;
      }
      return uri;
    } catch (URISyntaxException e) {
      throw unfit;
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Access access() {
    return access;
  }

  @Override
  public String description() {
    return "a webhook at " + address.getRawAuthority();
  }

  /**
   * Posts JSON, or throws a {@link DataFailure}. The reply's body is never read.
   *
   * @param id stays the same if the message has to be sent again
   */
  public void post(String id, String json) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address)
            .timeout(PATIENCE)
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", id)
            .POST(HttpRequest.BodyPublishers.ofString(json));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    try {
      HttpResponse<InputStream> response =
          Shared.HTTP.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      if (response.statusCode() / 100 != 2) {
        throw new DataFailure(
            called() + description() + " answered with status " + response.statusCode());
      }
    } catch (IOException e) {
      throw new DataFailure(called() + description() + " does not answer");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DataFailure(called() + "the message was interrupted");
    }
  }

  private String called() {
    return "connection \"" + name + "\": ";
  }
}
