package io.refinery.service.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.arc.Unremovable;
import io.quarkus.oidc.OIDCException;
import io.quarkus.oidc.OidcRequestContext;
import io.quarkus.oidc.OidcTenantConfig;
import io.quarkus.oidc.OidcTenantConfigBuilder;
import io.quarkus.oidc.TenantConfigResolver;
import io.quarkus.oidc.common.OidcEndpoint;
import io.quarkus.oidc.common.OidcRequestFilter;
import io.quarkus.oidc.runtime.OidcTenantConfig.ApplicationType;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Turns Refinery's OIDC settings into those of quarkus-oidc. A tenant that is resolved so first
 * asks the provider when it is needed, which lets the provider start later.
 */
@Singleton
final class OidcTenants implements TenantConfigResolver {
  static final String BEARER = "bearer";

  private static final String CHOSEN = OidcTenants.class.getName();

  private final Map<String, OidcTenantConfig> tenants = new HashMap<>();

  OidcTenants(AccessSettings settings) {
    String issuer = settings.find("oidc.issuer").orElse(null);
    if (issuer == null) {
      return;
    } else if (!issuer.startsWith("https://")
        && !(issuer.startsWith("http://")
            && AllowedHosts.LOOPBACK.admits(issuer.split("/", -1)[2]))) {
      throw new ConfigurationException("refinery.access.oidc.issuer must be an https:// URL");
    }
    String client =
        settings
            .find("oidc.client-id")
            .orElseThrow(
                () -> new ConfigurationException("OIDC needs refinery.access.oidc.client-id too"));
    List<String> audience = List.of(client, settings.find("oidc.audience").orElse(client));
    tenants.put(BEARER, tenant(BEARER, issuer, client, audience).build());
    for (String scheme : List.of("http", "https")) {
      tenants.put(
          scheme,
          forBrowsers(
              tenant(scheme, issuer, client, List.of(client)), scheme.equals("https"), settings));
    }
  }

  private static OidcTenantConfigBuilder tenant(
      String id, String issuer, String client, List<String> audience) {
    return OidcTenantConfig.authServerUrl(issuer)
        .tenantId(id)
        .clientId(client)
        .connectionTimeout(Duration.ofSeconds(5))
        .token()
        .issuer(issuer)
        .audience(audience)
        .subjectRequired()
        .issuedAtRequired(false)
        .lifespanGrace(60)
        .forcedJwkRefreshInterval(Duration.ofSeconds(30))
        .allowJwtIntrospection(false)
        .allowOpaqueTokenIntrospection(false)
        .end();
  }

  private static OidcTenantConfig forBrowsers(
      OidcTenantConfigBuilder tenant, boolean https, AccessSettings settings) {
    // RFC 6749 has the secret encoded as in a form, which quarkus-oidc leaves to its user.
    settings
        .find("oidc.client-secret")
        .ifPresent(secret -> tenant.credentials(URLEncoder.encode(secret, UTF_8)));
    String key = settings.secret("session-key").orElseGet(() -> UUID.randomUUID().toString());
    return tenant
        .applicationType(ApplicationType.WEB_APP)
        .authentication()
        .redirectPath("/api/session/callback")
        .removeRedirectParameters(false)
        .forceRedirectHttpsScheme(https)
        .cookieForceSecure(https)
        .addOpenidScope(false)
        .scopes(settings.find("oidc.scopes").orElse("openid profile email"))
        .pkceRequired()
        .nonceRequired()
        .allowMultipleCodeFlows(false)
        .stateSecret(Grants.digest("state" + key))
        .stateCookieAge(Duration.ofMinutes(10))
        .end()
        // Its session cookie is never sent.
        .tokenStateManager()
        .encryptionRequired(false)
        .end()
        .build();
  }

  /** Chooses {@link #BEARER}, or for a browser's sign-in the scheme by which it reaches us. */
  void choose(RoutingContext request, String tenant) {
    if (tenants.isEmpty()) {
      throw new AuthenticationException("this server has no OIDC provider; sign in with a token");
    }
    request.put(CHOSEN, tenants.get(tenant));
  }

  @Override
  public Uni<OidcTenantConfig> resolve(
      RoutingContext request, OidcRequestContext<OidcTenantConfig> blocking) {
    return Uni.createFrom().item(request.<OidcTenantConfig>get(CHOSEN));
  }

  /** Keys that came by plain HTTP could be anyone's. */
  @Singleton
  @Unremovable
  @OidcEndpoint(OidcEndpoint.Type.JWKS)
  static final class KeysOverTls implements OidcRequestFilter {
    @Override
    public Uni<Void> filter(OidcRequestFilterContext call) {
      return Boolean.TRUE.equals(call.request().ssl())
              || AllowedHosts.isLoopback(call.request().host())
          ? Uni.createFrom().voidItem()
          : Uni.createFrom().failure(new OIDCException("its keys are not given over https"));
    }
  }
}
