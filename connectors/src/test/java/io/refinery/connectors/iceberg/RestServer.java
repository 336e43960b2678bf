package io.refinery.connectors.iceberg;

import io.refinery.testing.TestDatabase;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** Iceberg's own REST server on loopback, in front of any catalog. */
final class RestServer implements AutoCloseable {
  final Map<String, String> overrides = new ConcurrentHashMap<>();
  final Map<String, String> vended = new ConcurrentHashMap<>();

  /** Each request's path and its Authorization header. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  volatile boolean away;
  private final Server server =
      new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

  RestServer(Catalog behind) throws Exception {
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(
        new ServletHolder(
            new RESTCatalogServlet(adapter(behind)) {
              @Override
              protected void service(HttpServletRequest request, HttpServletResponse response)
                  throws ServletException, IOException {
                requests.add(request.getRequestURI() + " " + request.getHeader("Authorization"));
                if (away) {
                  response.setStatus(502);
                } else {
                  super.service(request, response);
                }
              }
            }),
        "/*");
    server.setHandler(context);
    server.start();
  }

  /** A catalog as another engine has it, with Hadoop's files and Iceberg's readers and writers. */
  static JdbcCatalog catalogIn(TestDatabase database, Path warehouse) {
    JdbcCatalog catalog = new JdbcCatalog();
    Configuration hadoop = new Configuration();
    hadoop.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    catalog.setConf(hadoop);
    catalog.initialize(
        "iceberg", Map.of("uri", database.url(), "warehouse", "file://" + warehouse));
    return catalog;
  }

  private RESTCatalogAdapter adapter(Catalog behind) {
    return new RESTCatalogAdapter(behind) {
      @Override
      protected <T extends RESTResponse> T execute(
          HTTPRequest request,
          Class<T> type,
          Consumer<ErrorResponse> errors,
          Consumer<Map<String, String>> headers) {
        T answer = super.execute(request, type, errors, headers);
        if (answer instanceof ConfigResponse config) {
          return type.cast(
              ConfigResponse.builder()
                  .withEndpoints(config.endpoints())
                  .withOverrides(config.overrides())
                  .withOverrides(new HashMap<>(overrides))
                  .build());
        }
        return answer instanceof LoadTableResponse table
            ? type.cast(
                LoadTableResponse.builder()
                    .withTableMetadata(table.tableMetadata())
                    .addAllConfig(vended)
                    .build())
            : answer;
      }
    };
  }

  String address() {
    return "http://127.0.0.1:" + server.getURI().getPort();
  }

  @Override
  public void close() throws Exception {
    server.stop();
  }
}
