package io.refinery.engine.privacy;

import io.refinery.engine.value.Failure;

/** What one privacy step puts in place of a value. */
public interface Concealment {
  /** Text, or a {@link Failure}. */
  Object ofValue(Object value);

  /** For a part of a record's key. Parts that differ stay apart, or compaction would lose rows. */
  String ofKey(Object part);
}
