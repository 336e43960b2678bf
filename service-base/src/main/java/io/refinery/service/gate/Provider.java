package io.refinery.service.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.refinery.service.cluster.Outage;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.text.ParseException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An OpenID Connect provider. It is first asked when it is needed, so it may start later. */
final class Provider {
  private static final int PATIENCE_MILLIS = 5_000;
  private static final Duration PATIENCE = Duration.ofMillis(PATIENCE_MILLIS);
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Whom the provider vouches for, with the values of the claim that roles come from. */
  record Person(String name, List<String> memberships) {}

  private record Discovery(
      String authorization, String token, DefaultJWTProcessor<SecurityContext> verifier) {}

  private final HttpClient http = HttpClient.newBuilder().connectTimeout(PATIENCE).build();
  private final AccessSettings settings;
  private final String issuer;
  private final String client;
  private volatile @Nullable Discovery discovered;

  Provider(String issuer, AccessSettings settings) {
    this.issuer = issuer;
    this.settings = settings;
    if (!isProtected(issuer)) {
      throw new ConfigurationException("refinery.access.oidc.issuer must be an https:// URL");
    }
    client =
        settings
            .find("oidc.client-id")
            .orElseThrow(
                () -> new ConfigurationException("OIDC needs refinery.access.oidc.client-id too"));
  }

  private static boolean isProtected(String url) {
    return url.startsWith("https://")
        || (url.startsWith("http://") && Hosts.LOOPBACK.admits(url.split("/", -1)[2]));
  }

  Person verify(String token) {
    return personIn(claims(token));
  }

  /** Where a browser goes to sign in. The verifier stays with that browser until it is back. */
  URI signInPage(String callback, String verifier) {
    String page = discovery().authorization();
    return URI.create(
        page
            + (page.contains("?") ? "&" : "?")
            + form(
                Map.of(
                    "response_type",
                    "code",
                    "client_id",
                    client,
                    "redirect_uri",
                    callback,
                    "scope",
                    settings.find("oidc.scopes").orElse("openid profile email"),
                    "state",
                    derived("state", verifier),
                    "nonce",
                    derived("nonce", verifier),
                    "code_challenge",
                    derived("", verifier),
                    "code_challenge_method",
                    "S256")));
  }

  Person redeem(String code, String state, String callback, String verifier) {
    if (!derived("state", verifier).equals(state)) {
      throw new AuthenticationException(
          "this sign-in was not started in this browser; start again");
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(discovery().token()))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    form(
                        Map.of(
                            "grant_type", "authorization_code",
                            "client_id", client,
                            "code", code,
                            "redirect_uri", callback,
                            "code_verifier", verifier))));
    settings
        .find("oidc.client-secret")
        .map(secret -> (encode(client) + ":" + encode(secret)).getBytes(UTF_8))
        .map(Base64.getEncoder()::encodeToString)
        .ifPresent(basic -> request.header("Authorization", "Basic " + basic));
    JsonNode answer = ask(request);
    if (!answer.hasNonNull("id_token")) {
      throw new AuthenticationException(
          "the provider refused the sign-in (%s); check the client's id, secret and redirect URI"
              .formatted(answer.path("error").asText("no ID token")));
    }
    JWTClaimsSet claims = claims(answer.path("id_token").asText());
    if (!derived("nonce", verifier).equals(claims.getClaim("nonce"))
        || !claims.getAudience().contains(client)) {
      throw new AuthenticationException(
          "the provider answered another sign-in than this one; start again");
    }
    return personIn(claims);
  }

  private JWTClaimsSet claims(String token) {
    try {
      return discovery().verifier().process(token, null);
    } catch (BadJWTException e) {
      throw new AuthenticationException("the token is refused: " + e.getMessage());
    } catch (RateLimitReachedException | BadJOSEException | ParseException e) {
      throw new AuthenticationException("the token is not known here, nor signed by " + issuer);
    } catch (KeySourceException e) {
      throw away("does not give its keys", e);
    } catch (JOSEException e) {
      throw new AuthenticationException("the token's signature cannot be checked");
    }
  }

  private Person personIn(JWTClaimsSet claims) {
    JsonNode all = JSON.valueToTree(claims.toJSONObject());
    String name =
        Stream.concat(
                settings.find("oidc.name-claim").stream(), Stream.of("preferred_username", "email"))
            .map(claim -> all.path(claim).asText(""))
            .filter(found -> !found.isBlank())
            .findFirst()
            .orElse(claims.getSubject());
    // A claim's own name may hold dots, as a URL does.
    String claim = settings.find("oidc.roles-claim").orElse("groups");
    JsonNode values = all.has(claim) ? all.path(claim) : all.at("/" + claim.replace('.', '/'));
    return new Person(
        name,
        values.isArray()
            ? values.valueStream().map(JsonNode::asText).toList()
            : List.of(values.asText("").split(" ", -1)));
  }

  private Discovery discovery() {
    Discovery known = discovered;
    if (known == null) {
      String url = issuer.replaceFirst("/+$", "") + "/.well-known/openid-configuration";
      JsonNode document = ask(HttpRequest.newBuilder(URI.create(url)));
      if (!issuer.equals(document.path("issuer").asText())) {
        throw away("calls itself " + document.path("issuer").asText("nothing"), null);
      }
      known =
          new Discovery(
              document.path("authorization_endpoint").asText(),
              document.path("token_endpoint").asText(),
              verifier(document.path("jwks_uri").asText()));
      discovered = known;
    }
    return known;
  }

  private DefaultJWTProcessor<SecurityContext> verifier(String keys) {
    if (!isProtected(keys)) {
      throw away("does not give its keys over https", null);
    }
    DefaultJWTProcessor<SecurityContext> verifier = new DefaultJWTProcessor<>();
    Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    algorithms.addAll(JWSAlgorithm.Family.EC);
    try {
      verifier.setJWSKeySelector(
          new JWSVerificationKeySelector<>(
              algorithms,
              JWKSourceBuilder.create(
                      URI.create(keys).toURL(),
                      new DefaultResourceRetriever(PATIENCE_MILLIS, PATIENCE_MILLIS, 1 << 20))
                  .outageTolerant(true)
                  .build()));
    } catch (IOException e) {
      throw away("names no place for its keys", e);
    }
    verifier.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
    verifier.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            new HashSet<>(List.of(client, settings.find("oidc.audience").orElse(client))),
            new JWTClaimsSet.Builder().issuer(issuer).build(),
            new HashSet<>(List.of("sub", "exp")),
            null));
    return verifier;
  }

  private JsonNode ask(HttpRequest.Builder request) {
    try {
      return JSON.readTree(
          http.send(
                  request.timeout(PATIENCE).header("Accept", "application/json").build(),
                  HttpResponse.BodyHandlers.ofString())
              .body());
    } catch (IOException e) {
      throw away("does not answer", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw away("does not answer", e);
    }
  }

  private Outage away(String what, @Nullable Exception cause) {
    return new Outage("the OIDC provider at " + issuer + " " + what, cause);
  }

  private static String derived(String purpose, String verifier) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Grants.sha256(purpose + verifier));
  }

  private static String form(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + encode(field.getValue()))
        .collect(Collectors.joining("&"));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
