package io.refinery.service.gate;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.report.ApiError;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * What every request passes first. On a guarded server a path needs a role on the whole server,
 * unless the service says that it is open or that it judges the caller itself.
 */
@Singleton
public class AuthenticationFilter {
  /** Holds a browser's token, out of its scripts' reach. */
  public static final String COOKIE = "refinery-token";

  private static final int BEFORE_ALL_ROUTES = 1_000;
  private static final String CALLER = Caller.class.getName();
  private static final String BEARER = "Bearer ";
  private static final Pattern HEALTH = Pattern.compile("/q/health(/\\w+)?");

  private final TokenAuthenticator callers;
  private final OidcProvider provider;
  private final AllowedHosts hosts;
  private final Pattern open;
  private final Pattern judged;

  AuthenticationFilter(
      Config config, AccessSettings settings, TokenAuthenticator callers, OidcProvider provider) {
    this.callers = callers;
    this.provider = provider;
    hosts = AllowedHosts.from(settings);
    open = paths(config, "refinery.gate.open");
    judged = paths(config, "refinery.gate.judged");
  }

  private static Pattern paths(Config config, String name) {
    return Pattern.compile(config.getOptionalValue(name, String.class).orElse(""));
  }

  @Produces
  @Singleton
  static AccessSettings settings(Config config) {
    return AccessSettings.from(config);
  }

  /** Where a browser signs in with the provider. This may wait for it. */
  public URI startSignIn(RoutingContext context) {
    return provider.signInPage(context);
  }

  /** Trades what a browser brings back from the provider for a session's token. */
  public String finishSignIn(RoutingContext context) {
    return callers.sessionFor(provider.finishSignIn(context));
  }

  /** As the caller sees it, who may be behind a proxy that ends TLS. */
  public static String schemeOf(HttpServerRequest request) {
    return request.isSSL() || "https".equals(request.getHeader("X-Forwarded-Proto"))
        ? "https"
        : "http";
  }

  /** Null on an open path, for a request that does not prove who sent it. */
  public static @Nullable Caller callerOf(RoutingContext context) {
    return context.get(CALLER);
  }

  public static @Nullable String tokenOf(HttpServerRequest request) {
    String header = request.getHeader("Authorization");
    if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      return header.substring(BEARER.length()).strip();
    }
    Cookie cookie = request.getCookie(COOKIE);
    return cookie == null ? null : cookie.getValue();
  }

  /** Runs before anything else starts, and so before the socket is opened. */
  void requireGuardOrLoopback(@Observes @Priority(0) StartupEvent start, Config config) {
    String address = config.getValue("quarkus.http.host", String.class);
    if (!callers.guards() && !AllowedHosts.isLoopback(address)) {
      throw new ConfigurationException(
          "Refinery will not listen on %s without OIDC or a token; set one as docs/operations/access.md says, or set quarkus.http.host to 127.0.0.1"
              .formatted(address));
    }
  }

  void install(@Observes Filters filters) {
    filters.register(this::admit, BEFORE_ALL_ROUTES);
  }

  private void admit(RoutingContext context) {
    HttpServerRequest request = context.request();
    // HTTP/2 has no Host header.
    String host = request.authority() == null ? null : request.authority().toString();
    String objection = hosts.objection(host, request.getHeader("Origin"));
    String length = request.getHeader("Content-Length");
    context.response().putHeader("X-Content-Type-Options", "nosniff");
    if (callers.guards() && HEALTH.matcher(context.normalizedPath()).matches()) {
      context.next();
    } else if (objection != null) {
      turnAway(context, 403, objection);
    } else if (length != null && Long.parseLong(length) > Limits.UPLOAD_BYTES) {
      turnAway(context, 413, Limits.UPLOAD_TOO_LARGE);
    } else if (!callers.guards()) {
      context.put(CALLER, Caller.ANYONE).next();
    } else {
      String token = tokenOf(request);
      context
          .vertx()
          .executeBlocking(() -> identify(context, token), false)
          .onSuccess(caller -> admit(context, caller))
          .onFailure(failure -> admitUnknown(context, failure));
    }
  }

  private Caller identify(RoutingContext context, @Nullable String token) {
    if (token == null) {
      throw new AuthenticationException(
          "this server needs a token, sent as Authorization: Bearer TOKEN");
    }
    return callers.holderOf(token, jwt -> provider.verify(context, jwt));
  }

  private void admit(RoutingContext context, Caller caller) {
    String path = context.normalizedPath();
    boolean scrapes = caller.equals(TokenAuthenticator.SCRAPER) && path.equals("/q/metrics");
    try {
      if (!scrapes && !open.matcher(path).matches() && !judged.matcher(path).matches()) {
        caller.require(
            context.request().method().equals(HttpMethod.GET) ? Role.VIEWER : Role.ADMIN);
      }
    } catch (AccessDeniedException denied) {
      turnAway(context, 403, String.valueOf(denied.getMessage()));
      return;
    }
    context.put(CALLER, caller).next();
  }

  private void admitUnknown(RoutingContext context, Throwable failure) {
    // Signing in is a PUT, and is told why its token is refused.
    if (open.matcher(context.normalizedPath()).matches()
        && !context.request().method().equals(HttpMethod.PUT)) {
      context.next();
    } else if (failure instanceof AuthenticationException) {
      context.response().putHeader("WWW-Authenticate", "Bearer");
      turnAway(context, 401, String.valueOf(failure.getMessage()));
    } else if (failure instanceof UnavailableException) {
      turnAway(context, 503, String.valueOf(failure.getMessage()));
    } else {
      context.fail(failure);
    }
  }

  private static void turnAway(RoutingContext context, int status, String message) {
    context
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", "application/json")
        .putHeader("Connection", "close")
        .end(Json.encode(new ApiError(message, List.of())));
  }
}
