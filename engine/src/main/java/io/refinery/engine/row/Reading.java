package io.refinery.engine.row;

/** What came of reading a record: its {@link Fields}, or why it has none. */
public sealed interface Reading permits Fields, Reading.Unreadable {
  record Unreadable(String reason) implements Reading {}
}
