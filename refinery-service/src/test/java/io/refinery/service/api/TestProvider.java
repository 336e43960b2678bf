package io.refinery.service.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An OpenID Connect provider that signs with the JDK alone, and so shares no code with ours. */
final class TestProvider implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  static final String SECRET = "a+secret";
  private static final String CREDENTIALS =
      "Basic " + Base64.getEncoder().encodeToString("refinery:a%2Bsecret".getBytes(UTF_8));

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private volatile KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
  private volatile String keyId = "first";

  /** While set, it hangs up on every call. */
  volatile boolean away;

  private volatile Map<String, String> signIn = Map.of();

  TestProvider() throws IOException, GeneralSecurityException {
    server.createContext(
        "/.well-known/openid-configuration",
        call ->
            answer(
                call,
                Map.of(
                    "issuer",
                    url(),
                    "jwks_uri",
                    url() + "/keys",
                    "authorization_endpoint",
                    url() + "/page",
                    "token_endpoint",
                    url() + "/token")));
    server.createContext("/keys", call -> answer(call, Map.of("keys", List.of(publicKey()))));
    server.createContext("/token", this::redeem);
    server.start();
  }

  private Map<String, String> publicKey() {
    byte[] signed = ((RSAPublicKey) keys.getPublic()).getModulus().toByteArray();
    return Map.of(
        "kty",
        "RSA",
        "kid",
        keyId,
        "n",
        encode(Arrays.copyOfRange(signed, 1, signed.length)),
        "e",
        "AQAB");
  }

  void replaceKey() throws GeneralSecurityException {
    keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    keyId = "second";
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Olga's token, with some claims changed. */
  String token(Map<String, Object> changes) throws IOException, GeneralSecurityException {
    Map<String, Object> claims =
        new HashMap<>(
            Map.of(
                "iss",
                url(),
                "aud",
                "refinery",
                "sub",
                "17",
                "preferred_username",
                "olga",
                "exp",
                Instant.now().getEpochSecond() + 3_600,
                "groups",
                List.of("sales", "refinery:hr:viewer", "admin")));
    claims.putAll(changes);
    String content =
        encode(JSON.writeValueAsBytes(Map.of("alg", "RS256", "kid", keyId)))
            + "."
            + encode(JSON.writeValueAsBytes(claims));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(keys.getPrivate());
    signature.update(content.getBytes(UTF_8));
    return content + "." + encode(signature.sign());
  }

  /** Has Olga sign in on the page that she was sent to, and gives where she is sent back to. */
  URI approve(String page) {
    signIn = fields(URI.create(page).getRawQuery());
    return URI.create(signIn.get("redirect_uri") + "?code=granted&state=" + signIn.get("state"));
  }

  private void redeem(HttpExchange call) throws IOException {
    Map<String, String> form = fields(new String(call.getRequestBody().readAllBytes(), UTF_8));
    try {
      byte[] challenge =
          MessageDigest.getInstance("SHA-256").digest(form.get("code_verifier").getBytes(UTF_8));
      boolean granted =
          form.get("code").equals("granted")
              && CREDENTIALS.equals(call.getRequestHeaders().getFirst("Authorization"))
              && form.get("redirect_uri").equals(signIn.get("redirect_uri"))
              && encode(challenge).equals(signIn.get("code_challenge"));
      answer(
          call,
          granted
              ? Map.of(
                  "id_token",
                  token(
                      Map.of("nonce", signIn.get("nonce"), "iat", Instant.now().getEpochSecond())))
              : Map.of("error", "invalid_grant"));
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  private static Map<String, String> fields(String form) {
    return Stream.of(form.split("&", -1))
        .map(field -> field.split("=", 2))
        .collect(Collectors.toMap(field -> field[0], field -> URLDecoder.decode(field[1], UTF_8)));
  }

  private void answer(HttpExchange call, Map<String, ?> body) throws IOException {
    try (call) {
      if (away) {
        return;
      }
      call.sendResponseHeaders(body.containsKey("error") ? 400 : 200, 0);
      call.getResponseBody().write(JSON.writeValueAsBytes(body));
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
