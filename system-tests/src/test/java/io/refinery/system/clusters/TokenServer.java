package io.refinery.system.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.refinery.contracts.KafkaLogin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallbackHandler;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.AlgorithmIdentifiers;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.jwt.NumericDate;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;
import org.jose4j.lang.JoseException;

/** Gives one client short-lived, signed tokens for its credentials, and a broker the key. */
final class TokenServer implements AutoCloseable {
  static final String CLIENT = "refinery";
  static final String SECRET = "secret-of-the-client";
  static final Duration LIFETIME = Duration.ofSeconds(40);

  private static final String AUDIENCE = "data-platform";

  private final RsaJsonWebKey key = RsaJwkGenerator.generateJwk(2048);
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String url = "http://127.0.0.1:" + server.getAddress().getPort();

  private volatile boolean away;

  TokenServer() throws IOException, JoseException {
    key.setKeyId("only");
    server.createContext("/keys", call -> send(call, 200, new JsonWebKeySet(key).toJson()));
    server.createContext("/token", this::issue);
    server.start();
  }

  /** While it is away it gives no tokens. Brokers still get its key. */
  void setAway(boolean away) {
    this.away = away;
  }

  String endpoint() {
    return url + "/token";
  }

  /** Has a broker's SASL listener take these tokens, and end a session when its token expires. */
  void addTo(Map<String, String> settings) {
    System.setProperty(KafkaLogin.ALLOWED_URLS, url + "/keys");
    String own = "listener.name.sasl_plaintext.oauthbearer.";
    settings.put("sasl.enabled.mechanisms", "OAUTHBEARER");
    settings.put(own + "sasl.jaas.config", OAuthBearerLoginModule.class.getName() + " required;");
    settings.put(
        own + "sasl.server.callback.handler.class",
        OAuthBearerValidatorCallbackHandler.class.getName());
    settings.put("sasl.oauthbearer.jwks.endpoint.url", url + "/keys");
    settings.put("sasl.oauthbearer.expected.issuer", url);
    settings.put("sasl.oauthbearer.expected.audience", AUDIENCE);
    settings.put("sasl.oauthbearer.clock.skew.seconds", "0");
    settings.put("connections.max.reauth.ms", String.valueOf(LIFETIME.toMillis()));
  }

  /** Whether an {@code Authorization} header holds one of its tokens, which is still good. */
  boolean admits(String header) {
    try {
      new JwtConsumerBuilder()
          .setVerificationKey(key.getKey())
          .setExpectedAudience(AUDIENCE)
          .build()
          .process(header.replaceFirst("^Bearer ", ""));
      return true;
    } catch (InvalidJwtException e) {
      return false;
    }
  }

  private void issue(HttpExchange call) throws IOException {
    String shown = call.getRequestHeaders().getFirst("Authorization").replaceFirst("^Basic ", "");
    String credentials = new String(Base64.getDecoder().decode(shown), UTF_8);
    if (away) {
      send(call, 503, "{}");
    } else if (credentials.equals(CLIENT + ":" + SECRET)) {
      send(
          call,
          200,
          "{\"access_token\":\"%s\",\"expires_in\":%d}".formatted(token(), LIFETIME.toSeconds()));
    } else {
      // A careless server repeats what it was sent.
      send(
          call,
          401,
          "{\"error\":\"invalid_client\",\"error_description\":\"not %s\"}".formatted(credentials));
    }
  }

  private String token() throws IOException {
    JwtClaims claims = new JwtClaims();
    claims.setIssuer(url);
    claims.setAudience(AUDIENCE);
    claims.setSubject(CLIENT);
    claims.setIssuedAtToNow();
    claims.setExpirationTime(
        NumericDate.fromMilliseconds(System.currentTimeMillis() + LIFETIME.toMillis()));
    JsonWebSignature signed = new JsonWebSignature();
    signed.setPayload(claims.toJson());
    signed.setKey(key.getPrivateKey());
    signed.setKeyIdHeaderValue(key.getKeyId());
    signed.setAlgorithmHeaderValue(AlgorithmIdentifiers.RSA_USING_SHA256);
    try {
      return signed.getCompactSerialization();
    } catch (JoseException e) {
      throw new IOException(e);
    }
  }

  private static void send(HttpExchange call, int status, String json) throws IOException {
    try (call) {
      call.sendResponseHeaders(status, 0);
      call.getResponseBody().write(json.getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
