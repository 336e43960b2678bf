package io.refinery.engine.dataset;

import io.refinery.engine.value.Text;

/** What is overlooked when keys are compared. Accents always count. */
public record KeyRule(boolean ignoreCase, boolean ignoreSpaces) {
  /** The form in which texts that are the same key are equal. */
  public String normal(String text) {
    String kept = text;
    if (ignoreSpaces) {
      StringBuilder letters = new StringBuilder();
      text.codePoints().filter(point -> !Text.isSpace(point)).forEach(letters::appendCodePoint);
      kept = letters.toString();
    }
    return ignoreCase ? Text.fold(kept) : Text.composed(kept);
  }
}
