package io.refinery.engine.expression;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a step makes some words of an expression mean. Null leaves a word its usual meaning. */
public interface Vocabulary {
  Vocabulary PLAIN = new Vocabulary() {};

  /** Asked before the catalogue of functions is, as for an aggregate's {@code sum(qty)}. */
  default @Nullable Term call(Call call) {
    return null;
  }

  /** The names that {@link #call} knows, to suggest for a misspelt one. */
  default Set<String> calls() {
    return Set.of();
  }

  /** Asked for each column that is read, however it is written. */
  default @Nullable Term column(String name, Place place) {
    return null;
  }

  /** The column that {@code $col} stands for. */
  default @Nullable String currentColumn() {
    return null;
  }

  /** The vocabulary of an expression that is worked out for this column. */
  static Vocabulary writing(String column) {
    return new Vocabulary() {
      @Override
      public String currentColumn() {
        return column;
      }
    };
  }
}
