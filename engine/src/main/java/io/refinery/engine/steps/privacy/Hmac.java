package io.refinery.engine.steps.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA-256 under one key. Threads may share it. */
final class Hmac {
  private static final String ALGORITHM = "HmacSHA256";

  private final Mac keyed;

  Hmac(String key) {
    try {
      keyed = Mac.getInstance(ALGORITHM);
      keyed.init(new SecretKeySpec(key.getBytes(UTF_8), ALGORITHM));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  String hex(String text, int digits) {
    try {
      // A Mac serves one thread, and a clone needs no keying.
      byte[] digest = ((Mac) keyed.clone()).doFinal(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest).substring(0, digits);
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(e);
    }
  }
}
