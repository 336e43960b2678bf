package io.refinery.engine.steps.privacy;

import io.refinery.contracts.Limits;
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
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Values;
import org.jspecify.annotations.Nullable;

@Step(
    op = "mask",
    plain = "Hides most characters of a value.",
    words = "hide, redact, anonymize, anonymise, censor, privacy",
    category = Category.PRIVACY,
    help =
        "Hides the characters of a value, but for a few at its ends. A value so short that they"
            + " would be all of it is hidden whole. The column may be a path, such as user.email or"
            + " items[*].email. Its other spellings, and keys and headers that hold it, are hidden too.",
    suggestedFor = {"email", "phone", "ip_address", "iban"},
    examples = {
      @Example(
          step = "{op: mask, column: card, keep_end: 4}",
          input = {"{\"card\":4012888888881881}", "{\"card\":\"1881\"}"},
          output = {"{\"card\":\"************1881\"}", "{\"card\":\"****\"}"}),
      @Example(
          step = "{op: mask, column: name, keep_start: 1, with: x, width: 3}",
          input = "{\"name\":\"Élisabeth\"}",
          output = "{\"name\":\"Éxxx\"}"),
      @Example(
          step = "{op: mask, column: 'items[*].email', width: 3}",
          input = "{\"items\":[{\"email\":\"kim@example.com\"},{\"E-Mail\":\"lee@example.com\"}]}",
          output = "{\"items\":[{\"email\":\"***\"},{\"E-Mail\":\"***\"}]}")
    })
record Mask(
    @Inline Cells cells,
    @Shown("Characters that show at the start")
        @Param(value = "How many characters show at the start.", otherwise = "0")
        int keepStart,
    @Shown("Characters that show at the end")
        @Param(value = "How many characters show at the end.", otherwise = "0")
        int keepEnd,
    @Shown(value = "Hide with", use = Shown.Use.RARE)
        @Param(value = "The character that stands for a hidden one.", otherwise = "'*'")
        String with,
    @Shown(
            value = "Always write so many",
            hint = "This hides the length too.",
            use = Shown.Use.RARE)
        @Param("How many of it are written, so that the value's length is hidden too.")
        @Nullable Integer width)
    implements Operation {
  private static final int LONGEST_CHARACTER = 16;
  private static final int KEY_DIGITS = 32;

  @Override
  public RowAction compile(Scope scope) {
    if (keepStart < 0 || keepEnd < 0) {
      throw scope.refusal(
          keepStart < 0 ? "keep_start" : "keep_end", "this cannot be negative", null);
    } else if (with.length() > LONGEST_CHARACTER || Characters.count(with) != 1) {
      throw scope.refusal("with", "this is not one character", "use width to write several");
    } else if (width != null && (width < 1 || width > Limits.PAD_WIDTH)) {
      throw scope.refusal("width", "a width is from 1 to " + Limits.PAD_WIDTH, null);
    }
    Hmac digests = new Hmac(scope.environment().secrets().maskingKey());
    return Hiding.compile(
        scope,
        cells,
        new Concealment() {
          @Override
          public Object ofValue(Object value) {
            return mask(Values.text(value));
          }

          @Override
          public String ofKey(Object part) {
            return digests.hex(Keys.canonical(part), KEY_DIGITS);
          }
        });
  }

  private Object mask(String text) {
    int count = Characters.count(text);
    boolean shows = count > (long) keepStart + keepEnd;
    int start = shows ? keepStart : 0;
    int end = shows ? keepEnd : 0;
    Object hidden = Characters.padEnd("", width == null ? count - start - end : width, with);
    return hidden instanceof Failure
        ? hidden
        : Characters.substring(text, 1, start) + hidden + Characters.substring(text, -end, end);
  }
}
