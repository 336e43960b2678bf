package io.refinery.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** An HTTP server whose URL may hold a user and a password, which no message repeats. */
public final class ServerAddress {
  private final String address;
  private final @Nullable String credentials;

  private ServerAddress(URI uri) {
    credentials = uri.getUserInfo();
    address =
        uri.getScheme()
            + "://"
            + uri.getHost()
            + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
            + uri.getRawPath().replaceAll("/+$", "");
  }

  /** The last two are for the message about a URL that cannot be used. */
  public static ServerAddress parse(String url, String what, int usualPort) {
    try {
      URI uri = new URI(url);
      if (uri.getHost() != null && String.valueOf(uri.getScheme()).matches("https?")) {
        return new ServerAddress(uri);
      }
    } catch (URISyntaxException e) {
      // Its message would repeat the password.
    }
    throw new IllegalArgumentException(
        "%s must look like https://user:password@host:%d, with any special characters in the password percent-encoded"
            .formatted(what, usualPort));
  }

  public HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + "/" + path));
    if (credentials != null) {
      String encoded = Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
      request.header("Authorization", "Basic " + encoded);
    }
    return request;
  }

  @Override
  public String toString() {
    return address;
  }
}
