package io.refinery.system.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;

/** One request to a server that may be away. */
public final class Http {
  public static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The status is 0 if there was no reply. A body that is not JSON is a text node. */
  public record Reply(int status, JsonNode body) {
    public boolean isGood() {
      return status / 100 == 2;
    }
  }

  private Http() {}

  public static Reply get(String url, String... headers) {
    return call("GET", url, "", headers);
  }

  /** The body is text, bytes, a file, or a map to send as JSON. Headers come as name and value. */
  public static Reply call(String method, String url, Object body, String... headers) {
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url))
              .timeout(Servers.PATIENCE)
              .method(method, publisher(body));
      if (!body.equals("")) {
        request.header(
            "Content-Type", body instanceof Map ? "application/json" : "application/octet-stream");
      }
      for (int i = 0; i < headers.length; i += 2) {
        request.setHeader(headers[i], headers[i + 1]);
      }
      var reply = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
      boolean isJson =
          reply.headers().firstValue("Content-Type").orElse("").matches(".*[/+]json.*");
      return new Reply(
          reply.statusCode(), isJson ? JSON.readTree(reply.body()) : new TextNode(reply.body()));
    } catch (IOException silence) {
      return new Reply(0, new TextNode(silence.toString()));
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static BodyPublisher publisher(Object body) throws IOException {
    if (body instanceof Path file) {
      return BodyPublishers.ofFile(file);
    }
    if (body instanceof String text) {
      return BodyPublishers.ofString(text);
    }
    return BodyPublishers.ofByteArray(
        body instanceof byte[] bytes ? bytes : JSON.writeValueAsBytes(body));
  }
}
