package io.refinery.engine.learn;

import org.jspecify.annotations.Nullable;

/** A stretch of a result. */
sealed interface Part {
  @Nullable String of(InputRow row);

  record Fixed(String text) implements Part {
    @Override
    public String of(InputRow row) {
      return text;
    }
  }

  /**
   * A stretch that is made from the row.
   *
   * @param subject the date or number that the text shows, which its neighbours may show too
   * @param family what the two ends of a range have in common
   * @param datePattern the field of the subject, if a date's format can hold this part
   */
  record Derived(
      Piece<String> piece,
      Kind kind,
      @Nullable Piece<?> subject,
      @Nullable Piece<?> family,
      @Nullable String datePattern)
      implements Part {
    static Derived text(Piece<String> piece, Kind kind) {
      return new Derived(piece, kind, null, null, null);
    }

    Derived changed(Piece<String> other) {
      return new Derived(other, kind == Kind.COUNTED ? kind : Kind.TEXT, subject, family, null);
    }

    @Override
    public @Nullable String of(InputRow row) {
      return piece.of(row);
    }
  }

  enum Kind {
    TEXT,
    /** Text that was cut by counting characters, and so may end in the middle of a word. */
    COUNTED,
    /** A column as it is, whatever its type. */
    COLUMN,
    /** An expression that gives a number. */
    NUMBER
  }
}
