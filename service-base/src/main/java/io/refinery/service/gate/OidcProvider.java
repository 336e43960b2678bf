package io.refinery.service.gate;

import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.OIDCException;
import io.quarkus.oidc.common.runtime.OidcCommonUtils;
import io.quarkus.oidc.runtime.OidcAuthenticationMechanism;
import io.quarkus.security.AuthenticationCompletionException;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.IdentityProviderManager;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.identity.request.TokenAuthenticationRequest;
import io.quarkus.vertx.http.runtime.security.ChallengeData;
import io.quarkus.vertx.http.runtime.security.HttpSecurityUtils;
import io.refinery.contracts.UnavailableException;
import io.smallrye.mutiny.TimeoutException;
import io.smallrye.mutiny.Uni;
import io.vertx.core.VertxException;
import io.vertx.core.http.Cookie;
import io.vertx.core.json.jackson.DatabindCodec;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.lang.JoseException;

/** Has quarkus-oidc check tokens and sign browsers in, and words its failures. Calls may wait. */
@Singleton
final class OidcProvider {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final Duration KEYS_LIFE = Duration.ofMinutes(5);

  /** Its header is {"alg":"RS256","kid":"none"}, and it has neither claims nor a signature. */
  private static final String NAMES_NO_KEY = "eyJhbGciOiJSUzI1NiIsImtpZCI6Im5vbmUifQ.e30.AA";

  private static final Map<Integer, String> FAULTS =
      Map.of(
          ErrorCodes.EXPIRED, "it has expired",
          ErrorCodes.NOT_YET_VALID, "it is not valid yet",
          ErrorCodes.AUDIENCE_INVALID, "it is for another audience",
          ErrorCodes.AUDIENCE_MISSING, "it names no audience",
          ErrorCodes.ISSUER_INVALID, "it has another issuer",
          ErrorCodes.SUBJECT_MISSING, "it names no subject",
          ErrorCodes.EXPIRATION_MISSING, "it has no expiry");

  private final AccessSettings settings;
  private final OidcTenants tenants;
  private final IdentityProviderManager identities;
  private final OidcAuthenticationMechanism codeFlow;
  private volatile Instant keysDue = Instant.now().plus(KEYS_LIFE);

  OidcProvider(
      AccessSettings settings,
      OidcTenants tenants,
      IdentityProviderManager identities,
      OidcAuthenticationMechanism codeFlow) {
    this.settings = settings;
    this.tenants = tenants;
    this.identities = identities;
    this.codeFlow = codeFlow;
  }

  Person verify(RoutingContext request, String token) {
    tenants.choose(request, OidcTenants.BEARER);
    if (Instant.now().isAfter(keysDue)) {
      keysDue = Instant.now().plus(KEYS_LIFE);
      // quarkus-oidc fetches the keys again only for one that it lacks, and would go on trusting a
      // withdrawn one.
      await(() -> identify(request, NAMES_NO_KEY).onFailure().recoverWithNull());
    }
    return person(await(() -> identify(request, token)));
  }

  private Uni<SecurityIdentity> identify(RoutingContext request, String token) {
    return identities.authenticate(
        HttpSecurityUtils.setRoutingContextAttribute(
            new TokenAuthenticationRequest(new AccessTokenCredential(token)), request));
  }

  /** Where a browser goes to sign in. The response gets a cookie that ties the sign-in to it. */
  URI signInPage(RoutingContext request) {
    tenants.choose(request, AuthenticationFilter.schemeOf(request.request()));
    ChallengeData redirect = await(() -> codeFlow.getChallenge(request));
    return URI.create(redirect.getHeaders().values().iterator().next());
  }

  /** Trades the code with which a browser comes back. */
  Person finishSignIn(RoutingContext request) {
    tenants.choose(request, AuthenticationFilter.schemeOf(request.request()));
    dropQuarkusSession(request);
    SecurityIdentity identity =
        request.queryParam("code").isEmpty()
            ? null
            : await(() -> codeFlow.authenticate(request, identities));
    dropQuarkusSession(request);
    if (identity == null) {
      throw new AuthenticationException(
          "the sign-in was cancelled, refused or too slow; start again");
    }
    return person(identity);
  }

  /**
   * It would end with the provider's token. {@link SessionTokens} last longer, and need no
   * provider.
   */
  private static void dropQuarkusSession(RoutingContext request) {
    for (Cookie cookie : List.copyOf(request.request().cookies())) {
      if (cookie.getName().startsWith("q_session")) {
        request.response().removeCookies(cookie.getName(), false);
      }
    }
  }

  private Person person(SecurityIdentity identity) {
    String token = ((JsonWebToken) identity.getPrincipal()).getRawToken();
    return Person.of(
        DatabindCodec.mapper().valueToTree(OidcCommonUtils.decodeJwtContent(token).getMap()),
        settings);
  }

  private <T> T await(Supplier<Uni<T>> call) {
    try {
      return call.get().await().atMost(TIMEOUT);
    } catch (RuntimeException failure) {
      throw explain(failure);
    }
  }

  /** The library's own messages may quote the token. */
  private RuntimeException explain(RuntimeException failure) {
    String issuer = settings.find("oidc.issuer").orElseThrow();
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    for (Throwable cause : causes) {
      if (cause instanceof InvalidJwtException invalid) {
        for (var fault : invalid.getErrorDetails()) {
          if (FAULTS.containsKey(fault.getErrorCode())) {
            return new AuthenticationException(
                "the token is refused: " + FAULTS.get(fault.getErrorCode()));
          }
        }
      }
    }
    boolean signingIn = failure instanceof AuthenticationCompletionException;
    if (signingIn ? isUnanswered(causes) : lacksKeys(causes)) {
      return new UnavailableException(
          "the OIDC provider at "
              + issuer
              + " does not answer, or does not give its keys over https",
          failure);
    }
    return new AuthenticationException(
        signingIn
            ? "the sign-in failed; start again, and if that fails too, check the client's id, secret and redirect URI at the provider"
            : "the token is not known here, nor signed by " + issuer);
  }

  /** A sign-in fails for what the provider or the browser sent, or else for want of an answer. */
  private static boolean isUnanswered(List<Throwable> causes) {
    return causes.size() > 1
        && !any(
            causes,
            OIDCException.class,
            InvalidJwtException.class,
            JoseException.class,
            AuthenticationFailedException.class);
  }

  private static boolean lacksKeys(List<Throwable> causes) {
    return any(
        causes,
        OIDCException.class,
        SocketException.class,
        UnknownHostException.class,
        SSLException.class,
        VertxException.class,
        TimeoutException.class);
  }

  private static boolean any(List<Throwable> causes, Class<?>... types) {
    return Stream.of(types).anyMatch(type -> causes.stream().anyMatch(type::isInstance));
  }
}
