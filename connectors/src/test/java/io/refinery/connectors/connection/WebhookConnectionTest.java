package io.refinery.connectors.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WebhookConnectionTest {
  @Test
  void sendsItsTokenFollowsNoRedirectAndNeverShowsItsPath() throws IOException {
    List<String> seen = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          seen.add(
              exchange.getRequestHeaders().getFirst("Authorization")
                  + " "
                  + exchange.getRequestHeaders().getFirst("Idempotency-Key"));
          exchange.getResponseHeaders().add("Location", "/elsewhere");
          exchange.sendResponseHeaders(307, -1);
          exchange.close();
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/hidden";
      WebhookConnection webhook =
          (WebhookConnection) ConnectionUrls.connect("ops", Access.WRITE, url, "token\n");

      assertThatThrownBy(() -> webhook.post("id", "{}"))
          .hasMessageContaining("status 307")
          .hasMessageNotContaining("hidden");
      assertThat(seen).containsExactly("Bearer token id");
    } finally {
      server.stop(0);
    }
  }
}
