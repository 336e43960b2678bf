package io.refinery.engine.steps.privacy;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.engine.privacy.Concealment;
import io.refinery.engine.privacy.Hiding;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Secrets;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;

@Step(
    op = "pseudonymize",
    plain = "Replaces values with codes that cannot be read back, but still match.",
    words = "hash, anonymize, anonymise, pseudonymise, gdpr, privacy",
    category = Category.PRIVACY,
    help =
        "Replaces values with their HMAC-SHA-256 under a secret key, in hexadecimal. Values that"
            + " meet as keys, such as 42 and \"42\", get the same pseudonym, so joins still work."
            + " The key is read from the environment variable REFINERY_SECRET_<NAME>. The column"
            + " may be a path, such as user.email. Its other spellings, and keys and headers that hold"
            + " it, are hidden too.",
    suggestedFor = {"email", "phone", "ip_address", "iban", "uuid"},
    examples =
        @Example(
            step = "{op: pseudonymize, column: email, secret: customers, length: 16}",
            secret = "only-for-this-example",
            input = {"{\"email\":\"ada@example.com\"}", "{\"email\":null}"},
            output = {"{\"email\":\"22080aacb6c1f498\"}", "{\"email\":null}"}))
record Pseudonymize(
    @Inline Cells cells,
    @Shown(value = "Name of the secret key", hint = "Never the key itself.")
        @Param("The name of the secret, never the secret itself.")
        String secret,
    @Shown(value = "Length of a code", hint = "From 16 to 64.", use = Shown.Use.RARE)
        @Param(value = "How many hexadecimal digits are kept, from 16 to 64.", otherwise = "64")
        int length,
    @Shown("Ignore case")
        @Param(value = "Whether values that differ only in case are the same.", otherwise = "false")
        boolean ignoreCase)
    implements Operation {

  private static final int SHORTEST_KEY = 16;
  private static final int FEWEST_DIGITS = 16;
  private static final int MOST_DIGITS = 64;

  @Override
  public RowAction compile(Scope scope) {
    if (length < FEWEST_DIGITS || length > MOST_DIGITS) {
      throw scope.refusal(
          "length", "length is from 16 to 64", "shorter pseudonyms would be shared by accident");
    }
    Hmac digests = new Hmac(key(scope));
    return Hiding.compile(
        scope,
        cells,
        new Concealment() {
          @Override
          public String ofValue(Object value) {
            String text = Keys.canonical(value);
            return digests.hex(ignoreCase ? Text.fold(text) : text, length);
          }

          @Override
          public String ofKey(Object part) {
            return ofValue(part);
          }
        });
  }

  private String key(Scope scope) {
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
    return key;
  }
}
