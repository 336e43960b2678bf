package io.refinery.engine.steps.text;

import io.refinery.contracts.declaration.Inline;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Text;
import java.text.Normalizer;

@Step(
    op = "remove_accents",
    category = Category.TEXT,
    help =
        "Takes accents and strokes off Latin and Greek letters. Other scripts stay as they are,"
            + " since their marks are vowels or make other letters; so do ß and æ.",
    suggestedFor = {"text", "natural_language"},
    examples =
        @Example(
            step = "{op: remove_accents, column: name}",
            input = {"{\"name\":\"Zoë Łódź Việt Tromsø\"}", "{\"name\":\"Андрей हिन्दी ガス\"}"},
            output = {"{\"name\":\"Zoe Lodz Viet Tromso\"}", "{\"name\":\"Андрей हिन्दी ガス\"}"}))
record RemoveAccents(@Inline Cells cells) implements Operation {
  // Unicode does not take these apart into a letter and a mark.
  private static final String STROKED = "ØøŁłĐđĦħŦŧı";
  private static final String UNSTROKED = "OoLlDdHhTti";

  @Override
  public RowAction compile(Scope scope) {
    return cells.tidy(scope, text -> Text.isAscii(text) ? text : remove(text));
  }

  private static String remove(String text) {
    StringBuilder out = new StringBuilder(text.length());
    boolean afterLetter = false;
    for (int at = 0; at < text.length(); ) {
      int c = text.codePointAt(at);
      at += Character.charCount(c);
      if (!(afterLetter && isAccent(c))) {
        afterLetter = takesAccents(c);
        out.appendCodePoint(afterLetter && c >= 0x80 ? bare(c) : c);
      }
    }
    return out.toString();
  }

  private static int bare(int letter) {
    String parts = Normalizer.normalize(Character.toString(letter), Normalizer.Form.NFD);
    int stroked = STROKED.indexOf(parts.codePointAt(0));
    if (stroked >= 0) {
      return UNSTROKED.charAt(stroked);
    }
    return parts.length() > Character.charCount(letter) ? parts.codePointAt(0) : letter;
  }

  private static boolean takesAccents(int c) {
    Character.UnicodeScript script = Character.UnicodeScript.of(c);
    return Character.isLetter(c)
        && (script == Character.UnicodeScript.LATIN || script == Character.UnicodeScript.GREEK);
  }

  private static boolean isAccent(int c) {
    return Character.UnicodeBlock.COMBINING_DIACRITICAL_MARKS.equals(Character.UnicodeBlock.of(c));
  }
}
