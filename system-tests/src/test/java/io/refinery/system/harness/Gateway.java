package io.refinery.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.function.Predicate;

/** Stands before a local registry, and lets only callers with credentials through. */
public final class Gateway implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  /**
   * @param path under which it serves the registry
   * @param admits judges the header {@code Authorization}
   */
  public Gateway(String registry, String path, Predicate<String> admits) throws IOException {
    server.createContext(
        path + "/",
        call -> {
          try (call) {
            if (admits.test(String.valueOf(call.getRequestHeaders().getFirst("Authorization")))) {
              forward(call, registry + call.getRequestURI().toString().substring(path.length()));
            } else {
              call.sendResponseHeaders(401, -1);
            }
          }
        });
    server.start();
  }

  /** The credentials are {@code user:password}. */
  public static Gateway withPassword(String registry, String credentials) throws IOException {
    String header = "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    return new Gateway(registry, "", header::equals);
  }

  public String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void forward(HttpExchange call, String url) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .header("Content-Type", "application/json")
            .method(
                call.getRequestMethod(),
                HttpRequest.BodyPublishers.ofByteArray(call.getRequestBody().readAllBytes()))
            .build();
    HttpResponse<byte[]> answer =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
    call.sendResponseHeaders(answer.statusCode(), 0);
    call.getResponseBody().write(answer.body());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
