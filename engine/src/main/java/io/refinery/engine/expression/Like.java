package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL's patterns: % is any text, _ is one character, and a backslash makes either plain. */
final class Like {
  private static final String ANY_TEXT = "any text";
  private static final String ANY_CHARACTER = "any character";

  private Like() {}

  static Term of(List<Term> operands) {
    Term subject = Accepts.TEXT.admit(operands.get(0));
    Term pattern = Accepts.TEXT.admit(operands.get(1)).map(Type.ANY, text -> read((String) text));
    return Term.combining(
        Type.BOOLEAN, subject, pattern, (text, read) -> ((Matching) read).test((String) text));
  }

  private interface Matching {
    boolean test(String text);
  }

  private static Object read(String pattern) {
    if (pattern.length() > Limits.PATTERN_LENGTH) {
      return new Failure("a pattern has at most " + Limits.PATTERN_LENGTH + " characters");
    }
    List<String> parts = new ArrayList<>();
    boolean escaped = false;
    for (String character : Characters.each(pattern)) {
      if (escaped && "%_\\".contains(character)) {
        parts.set(parts.size() - 1, character);
        escaped = false;
      } else {
        parts.add(
            character.equals("%") ? ANY_TEXT : character.equals("_") ? ANY_CHARACTER : character);
        escaped = character.equals("\\");
      }
    }
    Matching general = text -> matches(Characters.each(text), parts);
    Matching quick = shortcut(parts);
    return quick == null
        ? general
        : (Matching) text -> (Text.isAscii(text) ? quick : general).test(text);
  }

  /** Most patterns only ask how text starts or ends, or what it holds. */
  private static @Nullable Matching shortcut(List<String> parts) {
    int from = parts.indexOf(ANY_TEXT) == 0 ? 1 : 0;
    boolean openEnd = parts.size() > from && parts.lastIndexOf(ANY_TEXT) == parts.size() - 1;
    List<String> middle = parts.subList(from, parts.size() - (openEnd ? 1 : 0));
    if (middle.contains(ANY_TEXT) || middle.contains(ANY_CHARACTER)) {
      return null;
    }
    String plain = String.join("", middle);
    if (from == 0) {
      return openEnd ? text -> text.startsWith(plain) : plain::equals;
    }
    return openEnd ? text -> text.contains(plain) : text -> text.endsWith(plain);
  }

  /** Goes back only as far as the last %, so the work is at most text times pattern. */
  private static boolean matches(List<String> text, List<String> parts) {
    int part = 0;
    int lastOpen = -1;
    int resume = 0;
    for (int at = 0; at < text.size(); ) {
      String wanted = part < parts.size() ? parts.get(part) : "";
      if (wanted.equals(ANY_TEXT)) {
        lastOpen = part++;
        resume = at;
      } else if (wanted.equals(ANY_CHARACTER) || wanted.equals(text.get(at))) {
        part++;
        at++;
      } else if (lastOpen >= 0) {
        part = lastOpen + 1;
        at = ++resume;
      } else {
        return false;
      }
    }
    return parts.subList(part, parts.size()).stream().allMatch(ANY_TEXT::equals);
  }
}
