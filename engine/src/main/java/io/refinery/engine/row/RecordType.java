package io.refinery.engine.row;

import org.jspecify.annotations.Nullable;

/** The kind of event that a record is, as its schema or its envelope says. */
public interface RecordType {
  /** Its full name, such as {@code shop.OrderPlaced}, if it has one. */
  @Nullable String name();
}
