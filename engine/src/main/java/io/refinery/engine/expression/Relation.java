package io.refinery.engine.expression;

import org.jspecify.annotations.Nullable;

/** How two values may stand to each other. */
enum Relation {
  EQUAL,
  UNEQUAL,
  LESS,
  AT_MOST,
  GREATER,
  AT_LEAST;

  static @Nullable Relation of(Token token) {
    return switch (token.kind() == Token.Kind.SYMBOL ? token.text() : "") {
      case "==", "=" -> EQUAL;
      case "!=", "<>" -> UNEQUAL;
      case "<" -> LESS;
      case "<=" -> AT_MOST;
      case ">" -> GREATER;
      case ">=" -> AT_LEAST;
      default -> null;
    };
  }

  boolean orders() {
    return this != EQUAL && this != UNEQUAL;
  }

  boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case UNEQUAL -> order != 0;
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
    };
  }
}
