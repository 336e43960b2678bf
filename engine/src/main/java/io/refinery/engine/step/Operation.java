package io.refinery.engine.step;

/** A {@link Step} with its parameters filled in. */
public interface Operation {
  /** Checks the step against the columns that reach it, and says what to do with each row. */
  Action compile(Scope scope);
}
