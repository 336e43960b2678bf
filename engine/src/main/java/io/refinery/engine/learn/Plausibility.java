package io.refinery.engine.learn;

import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the rows without an example say about a part: it costs more where it finds nothing in them,
 * or something unlike what it finds in the examples.
 */
final class Plausibility {
  private Plausibility() {}

  static double penalty(
      Part.Derived part,
      List<String> exampleValues,
      List<Example> examples,
      List<InputRow> others) {
    long anyKinds = 0;
    long allKinds = -1;
    boolean sameLength = true;
    boolean wholeTokens = part.kind() == Part.Kind.COUNTED;
    int column = part.piece().column();
    for (int at = 0; at < examples.size(); at++) {
      String value = exampleValues.get(at);
      anyKinds |= kinds(value);
      allKinds &= kinds(value);
      sameLength &= value.length() == exampleValues.get(0).length();
      wholeTokens &= standsAlone(value, examples.get(at).row().text(column));
    }
    double penalty = 0;
    int count = 0;
    boolean varies = !exampleValues.stream().allMatch(exampleValues.get(0)::equals);
    boolean fails = false;
    for (InputRow row : others) {
      String cell = row.text(column);
      if (cell == null) {
        continue;
      }
      count++;
      String value = part.of(row);
      varies |= !exampleValues.get(0).equals(value);
      if (value == null || value.isEmpty()) {
        penalty += 3;
        fails = true;
      } else if (part.subject() == null) {
        long kinds = kinds(value);
        penalty += (kinds & ~anyKinds) != 0 ? 0.6 : 0;
        penalty += (allKinds & ~kinds) != 0 ? 0.8 : 0;
        penalty +=
            sameLength && examples.size() > 1 && value.length() != exampleValues.get(0).length()
                ? 0.2
                : 0;
        penalty += wholeTokens && !standsAlone(value, cell) ? 2 : 0;
      }
    }
    boolean isConstant = !varies && count + examples.size() > 2;
    return (count == 0 ? 0 : penalty / count)
        + (fails ? 0.5 : 0)
        + (isConstant && part.subject() == null ? 0.8 : 0);
  }

  /** A bit for letters, one for digits, and one for each other character. */
  private static long kinds(String text) {
    long kinds = 0;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      kinds |= Tokens.isLetter(c) ? 1 : NumberText.isDigit(c) ? 2 : 4L << (c % 61);
    }
    return kinds;
  }

  private static boolean standsAlone(String value, @Nullable String cell) {
    String text = cell == null ? "" : Text.lower(cell);
    String small = Text.lower(value);
    for (int at = text.indexOf(small);
        at >= 0 && !small.isEmpty();
        at = text.indexOf(small, at + 1)) {
      if (!Tokens.continues(text, at) && !Tokens.continues(text, at + small.length())) {
        return true;
      }
    }
    return false;
  }
}
