package io.refinery.engine.dplyr;

import io.refinery.engine.expression.Place;

/**
 * A word of R.
 *
 * @param text a name or text without its quotes, a symbol, or what is wrong with a fault
 */
record Token(Kind kind, String text, Place place) {
  enum Kind {
    NAME,
    QUOTED_NAME,
    TEXT,
    NUMBER,
    SYMBOL,
    FAULT,
    END
  }

  boolean is(String symbol) {
    return kind == Kind.SYMBOL && text.equals(symbol);
  }

  boolean isPipe() {
    return is("%>%") || is("|>");
  }
}
