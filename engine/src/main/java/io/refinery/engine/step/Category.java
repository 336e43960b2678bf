package io.refinery.engine.step;

/** Where a step stands in the menu and the reference. */
public enum Category {
  COLUMNS,
  TYPES,
  MISSING,
  TEXT,
  NUMBERS,
  DATES,
  CONDITIONS,
  STRUCTURE,
  MEANINGS,
  PRIVACY,
  REFERENCE,
  ROWS,
  AGGREGATE,
  CODE
}
