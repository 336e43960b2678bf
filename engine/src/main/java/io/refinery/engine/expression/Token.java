package io.refinery.engine.expression;

/**
 * A word of an expression.
 *
 * @param text what it says, without quotes
 * @param closed false for a quote that runs on to the end
 */
record Token(Kind kind, String text, Place place, boolean closed) {
  enum Kind {
    NUMBER,
    TEXT,
    NAME,
    QUOTED_NAME,
    SYMBOL,
    END
  }

  /** Whether this is the given symbol or keyword. */
  boolean is(String word) {
    return (kind == Kind.SYMBOL || kind == Kind.NAME) && text.equalsIgnoreCase(word);
  }

  boolean isName() {
    return kind == Kind.NAME || kind == Kind.QUOTED_NAME;
  }
}
