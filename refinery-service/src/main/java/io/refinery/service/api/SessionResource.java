package io.refinery.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.UnavailableException;
import io.refinery.service.gate.AuthenticationException;
import io.refinery.service.gate.AuthenticationFilter;
import io.refinery.service.gate.Caller;
import io.refinery.service.gate.TokenAuthenticator;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/session")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "session", description = "Signing a browser in and out.")
public class SessionResource {

  private static final String FAULT = "refinery-sign-in-fault";
  private static final int LONGEST_COOKIE = 4_000;

  @Schema(description = "Who the caller is, and how one signs in here.")
  public record Session(
      @Schema(description = "Whether callers must say who they are.") boolean guarded,
      @Schema(description = "Whether there is an OIDC provider.") boolean provider,
      @Schema(description = "The caller, if known.", nullable = true) @Nullable String name,
      @Schema(description = "The caller's roles, such as admin or shop:editor.") List<String> roles,
      @Schema(description = "Why the provider's sign-in just failed.", nullable = true)
          @Nullable String fault) {}

  private final TokenAuthenticator callers;

  private final AuthenticationFilter gate;

  SessionResource(TokenAuthenticator callers, AuthenticationFilter gate) {
    this.gate = gate;
    this.callers = callers;
  }

  @GET
  @Operation(operationId = "getSession", summary = "Says who the caller is. It needs no token.")
  public Session show(@Context RoutingContext context) {
    Caller caller = AuthenticationFilter.callerOf(context);
    Cookie fault = context.request().getCookie(FAULT);
    context.response().putHeader("Cache-Control", "no-store");
    return new Session(
        callers.guards(),
        callers.hasProvider(),
        caller == null ? null : caller.name(),
        caller == null ? List.of() : caller.grants(),
        fault == null ? null : URLDecoder.decode(fault.getValue(), UTF_8));
  }

  @PUT
  @Operation(operationId = "signIn", summary = "Keeps the request's bearer token in a cookie.")
  public Session signIn(@Context RoutingContext context) {
    String token = AuthenticationFilter.tokenOf(context.request());
    if (token != null && callers.guards()) {
      keep(context, token);
    }
    return show(context);
  }

  @DELETE
  @Operation(operationId = "signOut", summary = "Has the browser forget its token.")
  public void signOut(@Context RoutingContext context) {
    cookie(context, AuthenticationFilter.COOKIE, "").setMaxAge(0);
  }

  @GET
  @Path("provider")
  @Operation(operationId = "startSignIn", summary = "Sends a browser to the OIDC provider.")
  public Response toProvider(@Context RoutingContext context) {
    return redirect(context, () -> gate.startSignIn(context));
  }

  @GET
  @Path("callback")
  @Operation(operationId = "finishSignIn", summary = "Takes a browser back from the OIDC provider.")
  public Response fromProvider(
      @Parameter(description = "The provider's code.") @QueryParam("code") @Nullable String code,
      @Parameter(description = "What the provider was sent.") @QueryParam("state")
          @Nullable String state,
      @Context RoutingContext context) {
    return redirect(
        context,
        () -> {
          keep(context, gate.finishSignIn(context));
          return URI.create("/");
        });
  }

  /** A fault travels in a cookie, as a link could put any words in a query. */
  private static Response redirect(RoutingContext context, Supplier<URI> next) {
    URI page;
    try {
      page = next.get();
    } catch (AuthenticationException | UnavailableException fault) {
      cookie(context, FAULT, URLEncoder.encode(String.valueOf(fault.getMessage()), UTF_8))
          .setMaxAge(20);
      page = URI.create("/");
    }
    return Response.status(Response.Status.SEE_OTHER).header("Location", page.toString()).build();
  }

  private static void keep(RoutingContext context, String token) {
    if (token.length() > LONGEST_COOKIE || !token.matches("[\\w.~+/=-]+")) {
      throw new AuthenticationException(
          "a browser cannot keep this token: it is too long, or has unusual characters");
    }
    cookie(context, AuthenticationFilter.COOKIE, token);
  }

  private static Cookie cookie(RoutingContext context, String name, String value) {
    Cookie cookie =
        Cookie.cookie(name, value)
            .setPath("/")
            .setHttpOnly(true)
            .setSameSite(CookieSameSite.STRICT)
            .setSecure(AuthenticationFilter.schemeOf(context.request()).equals("https"));
    context.response().addCookie(cookie);
    return cookie;
  }
}
