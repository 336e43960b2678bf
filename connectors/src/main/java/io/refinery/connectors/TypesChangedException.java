package io.refinery.connectors;

/** Ends the reading of a {@linkplain RowSource#isTentative tentative} source that was misjudged. */
public final class TypesChangedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public TypesChangedException() {
    super("a file's later rows do not fit the types of its first", null, false, false);
  }
}
