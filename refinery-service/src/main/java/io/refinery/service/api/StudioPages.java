package io.refinery.service.api;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.impl.MimeMapping;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/**
 * Serves the studio: its one page at every address that it links to, the page's files, and the
 * manual that is bundled with it.
 */
@Singleton
class StudioPages {
  /** Only styles may be inline, as the code editor and the charts write their own. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline';"
          + " img-src 'self' data: blob:; font-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private final Optional<Path> folder;

  /** A folder, if one is set, stands in for the bundle in the jar. */
  StudioPages(@ConfigProperty(name = "refinery.studio.folder") Optional<Path> folder) {
    this.folder = folder;
  }

  void install(@Observes Router router) {
    router
        .getWithRegex("/|/projects(/.*)?")
        .blockingHandler(context -> send(context, "index.html", "no-cache"), false);
    // An asset's name holds a hash of its content.
    router
        .getWithRegex("/(?<file>assets/\\w[\\w.-]*)")
        .blockingHandler(
            context -> send(context, context.pathParam("file"), "max-age=31536000, immutable"),
            false);
    router.getWithRegex("/manual/?").handler(context -> context.redirect("/manual/index.html"));
    // No name starts with a dot, so no path leads out of the manual.
    router
        .getWithRegex(
            "/(?<file>manual(?:/\\w[\\w-]*){0,15}/\\w[\\w.-]*\\.(?:html|css|txt|png|svg))")
        .blockingHandler(context -> send(context, context.pathParam("file"), "no-cache"), false);
  }

  private void send(RoutingContext context, String file, String caching) {
    HttpServerResponse response = context.response();
    try (InputStream content = open(file)) {
      if (content == null) {
        response
            .setStatusCode(404)
            .putHeader("Content-Type", "text/plain")
            .end("This build of Refinery has no such file of the studio.");
        return;
      }
      response
          .putHeader("Content-Type", typeOf(file))
          .putHeader("Cache-Control", caching)
          .putHeader("Content-Security-Policy", POLICY)
          .putHeader("Referrer-Policy", "same-origin")
          .end(Buffer.buffer(content.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String typeOf(String file) {
    String type = MimeMapping.getMimeTypeForFilename(file);
    return file.endsWith(".txt") ? type + "; charset=utf-8" : type;
  }

  private @Nullable InputStream open(String file) throws IOException {
    if (folder.isEmpty()) {
      return Thread.currentThread().getContextClassLoader().getResourceAsStream("studio/" + file);
    }
    Path path = folder.get().resolve(file);
    return Files.isRegularFile(path) ? Files.newInputStream(path) : null;
  }
}
