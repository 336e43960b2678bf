package io.refinery.engine.steps.privacy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Secrets;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

@Step(
    op = "pseudonymize",
    category = Category.PRIVACY,
    help =
        "Replaces values with their HMAC-SHA-256 under a secret key, in hexadecimal. Values that"
            + " meet as keys, such as 42 and \"42\", get the same pseudonym, so joins still work."
            + " The key is read from the environment variable REFINERY_SECRET_<NAME>. Rejects keep"
            + " the record as it came.",
    suggestedFor = {"email", "phone", "ip_address", "iban", "uuid"},
    examples =
        @Example(
            step = "{op: pseudonymize, column: email, secret: customers, length: 16}",
            secret = "only-for-this-example",
            input = {"{\"email\":\"ada@example.com\"}", "{\"email\":null}"},
            output = {"{\"email\":\"22080aacb6c1f498\"}", "{\"email\":null}"}))
record Pseudonymize(
    @Inline Cells cells,
    @Param("The name of the secret, never the secret itself.") String secret,
    @Param(value = "How many hexadecimal digits are kept, from 16 to 64.", otherwise = "64")
        int length,
    @Param(value = "Whether values that differ only in case are the same.", otherwise = "false")
        boolean ignoreCase)
    implements Operation {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int SHORTEST_KEY = 16;
  private static final int FEWEST_DIGITS = 16;
  private static final int MOST_DIGITS = 64;

  @Override
  public RowAction compile(Scope scope) {
    if (length < FEWEST_DIGITS || length > MOST_DIGITS) {
      throw scope.refusal(
          "length", "length is from 16 to 64", "shorter pseudonyms would be shared by accident");
    }
    Mac keyed = keyed(key(scope));
    return cells.derive(scope, Takes.ANYTHING, Type.STRING, value -> pseudonym(keyed, value));
  }

  private byte[] key(Scope scope) {
    if (!Secrets.NAME.matcher(secret).matches()) {
      throw scope.refusal(
          "secret", "no secret can have this name", "use letters, digits, dashes and underscores");
    }
    Secrets secrets = scope.environment().secrets();
    String key = secrets.find(secret);
    if (key == null) {
      throw scope.refusal("secret", "there is no such secret", secrets.fixForMissing(secret));
    } else if (key.length() < SHORTEST_KEY) {
      throw scope.refusal(
          "secret",
          "this secret is short enough to be guessed",
          "make it at least " + SHORTEST_KEY + " random characters");
    }
    return key.getBytes(UTF_8);
  }

  private static Mac keyed(byte[] key) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private String pseudonym(Mac keyed, Object value) {
    String text = Keys.canonical(value);
    try {
      // A Mac serves one thread, and a clone needs no keying.
      byte[] digest =
          ((Mac) keyed.clone()).doFinal((ignoreCase ? Text.fold(text) : text).getBytes(UTF_8));
      return HexFormat.of().formatHex(digest).substring(0, length);
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(e);
    }
  }
}
