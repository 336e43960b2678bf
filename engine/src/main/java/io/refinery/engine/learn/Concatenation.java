package io.refinery.engine.learn;

import static io.refinery.engine.expression.ExpressionEditor.quoted;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Parts that make a result one after the other. If one is null, so is the result. */
record Concatenation(List<Part> parts, double cost) {
  @Nullable String of(InputRow row) {
    StringBuilder text = new StringBuilder();
    for (Part part : parts) {
      String own = part.of(row);
      if (own == null) {
        return null;
      }
      text.append(own);
    }
    return text.toString();
  }

  /** How many letters and digits of a result come from the row, less those that are fixed. */
  int evidence(InputRow row) {
    int evidence = 0;
    for (Part part : parts) {
      int length = Tokens.skeleton(Objects.requireNonNullElse(part.of(row), "")).length();
      // Any text can be spelt from single letters.
      evidence += part instanceof Part.Fixed ? -length : length > 1 ? 2 * length : 1;
    }
    return evidence;
  }

  boolean isFixed() {
    return parts.stream().allMatch(Part.Fixed.class::isInstance);
  }

  boolean isNumber() {
    return parts.size() == 1
        && parts.get(0) instanceof Part.Derived only
        && only.kind() == Part.Kind.NUMBER;
  }

  /**
   * @param isText whether a column can be joined with {@code +} as it is
   */
  String expression(IntPredicate isText) {
    List<String> terms = new ArrayList<>();
    for (int at = 0; at < parts.size(); ) {
      int end = endOfDate(at);
      if (parts.get(at) instanceof Part.Fixed fixed) {
        terms.add(quoted(fixed.text()));
      } else if (parts.get(at) instanceof Part.Derived part) {
        boolean needsCast =
            parts.size() > 1
                && (part.kind() == Part.Kind.NUMBER
                    || (part.kind() == Part.Kind.COLUMN && !isText.test(part.piece().column())));
        String own = part.piece().expression();
        terms.add(
            end > at + 1
                ? DatePieces.expression(
                    Objects.requireNonNull(part.subject()).expression(), format(at, end))
                : needsCast ? "to_string(" + own + ")" : own);
      }
      at = end;
    }
    return String.join(" + ", terms);
  }

  /** Where the fields of one date, with the text between them, stop fitting in one format. */
  private int endOfDate(int start) {
    int end = start + 1;
    if (parts.get(start) instanceof Part.Derived first && first.datePattern() != null) {
      char last = first.datePattern().charAt(0);
      for (int at = start + 1; at < parts.size(); at++) {
        if (parts.get(at) instanceof Part.Derived next) {
          String letters = next.datePattern();
          boolean runsOn =
              letters != null
                  && letters.charAt(0) == last
                  && parts.get(at - 1) instanceof Part.Derived;
          if (letters == null
              || runsOn
              || next.subject() != first.subject()
              || DateReadings.compiled(format(start, at + 1) + "|a").isEmpty()) {
            break;
          }
          last = letters.charAt(0);
          end = at + 1;
        }
      }
    }
    return end;
  }

  private String format(int from, int to) {
    StringBuilder format = new StringBuilder();
    for (Part part : parts.subList(from, to)) {
      if (part instanceof Part.Derived field) {
        format.append(field.datePattern());
      } else if (part instanceof Part.Fixed fixed) {
        format.append(
            fixed.text().matches("[^A-Za-z'\\[\\]{}#]*")
                ? fixed.text()
                : fixed.text().equals("'") ? "''" : quoted(fixed.text()));
      }
    }
    return format.toString();
  }
}
