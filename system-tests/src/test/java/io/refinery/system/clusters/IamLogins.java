package io.refinery.system.clusters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.Provider;
import java.security.Security;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/**
 * A broker's side of MSK's IAM login, for one key. It works out the request's AWS Signature Version
 * 4 itself, without Amazon's SDK.
 */
public final class IamLogins implements SaslServerFactory {
  static final String REGION = "eu-west-1";
  static final String KEY_ID = "key-of-the-test";
  static final String SECRET = "secret/of+the-key";

  private static final String MECHANISM = "AWS_MSK_IAM";

  /** Has a broker of this process take such logins on its SASL listener. */
  static void addTo(Map<String, String> settings) {
    Provider provider = new Provider(MECHANISM, "1", "verifies IAM logins") {};
    provider.put("SaslServerFactory." + MECHANISM, IamLogins.class.getName());
    Security.addProvider(provider);
    settings.put("sasl.enabled.mechanisms", MECHANISM);
    // A broker wants a login module for each mechanism, and any will do.
    settings.put(
        "listener.name.sasl_plaintext.aws_msk_iam.sasl.jaas.config",
        PlainLoginModule.class.getName() + " required;");
  }

  @Override
  public SaslServer createSaslServer(
      String mechanism, String protocol, String host, Map<String, ?> all, CallbackHandler unused) {
    return new Login();
  }

  @Override
  public String[] getMechanismNames(Map<String, ?> all) {
    return new String[] {MECHANISM};
  }

  private static boolean isSigned(JsonNode request) throws GeneralSecurityException {
    String time = request.path("x-amz-date").asText();
    String scope = time.substring(0, 8) + "/" + REGION + "/kafka-cluster/aws4_request";
    String query =
        Stream.of("Algorithm", "Credential", "Date", "Expires", "SignedHeaders")
            .map(name -> "X-Amz-" + name)
            .map(name -> name + "=" + encoded(request.path(name.toLowerCase(Locale.ROOT))))
            .collect(Collectors.joining("&", "Action=kafka-cluster%3AConnect&", ""));
    String host = "host:" + request.path("host").asText();
    String canonical = String.join("\n", "GET", "/", query, host, "", "host", hash(""));
    byte[] key = ("AWS4" + SECRET).getBytes(UTF_8);
    for (String part : scope.split("/", -1)) {
      key = hmac(key, part);
    }
    byte[] signature =
        hmac(key, String.join("\n", "AWS4-HMAC-SHA256", time, scope, hash(canonical)));
    return request.path("x-amz-credential").asText().equals(KEY_ID + "/" + scope)
        && request.path("x-amz-signature").asText().equals(HexFormat.of().formatHex(signature));
  }

  private static String encoded(JsonNode value) {
    return URLEncoder.encode(value.asText(), UTF_8);
  }

  private static String hash(String text) throws GeneralSecurityException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }

  private static final class Login implements SaslServer {
    private boolean complete;

    @Override
    public byte[] evaluateResponse(byte[] payload) throws SaslException {
      try {
        complete = isSigned(new ObjectMapper().readTree(payload));
      } catch (IOException | GeneralSecurityException e) {
        throw new SaslException("not an IAM login", e);
      }
      if (!complete) {
        throw new SaslAuthenticationException("Access denied");
      }
      return "{\"version\":\"2020_10_22\",\"request-id\":\"1\"}".getBytes(UTF_8);
    }

    @Override
    public boolean isComplete() {
      return complete;
    }

    @Override
    public String getMechanismName() {
      return MECHANISM;
    }

    @Override
    public String getAuthorizationID() {
      return KEY_ID;
    }

    @Override
    public Object getNegotiatedProperty(String name) {
      return null;
    }

    @Override
    public byte[] unwrap(byte[] bytes, int offset, int length) {
      throw new IllegalStateException("the mechanism has no security layer");
    }

    @Override
    public byte[] wrap(byte[] bytes, int offset, int length) {
      return unwrap(bytes, offset, length);
    }

    @Override
    public void dispose() {}
  }
}
