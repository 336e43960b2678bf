package io.refinery.engine.steps.text;

/** One end of a text. */
enum End {
  START,
  END
}
