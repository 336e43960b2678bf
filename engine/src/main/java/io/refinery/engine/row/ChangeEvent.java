package io.refinery.engine.row;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change event, whose fields are the row's: as it now is, or as it was when it was deleted. */
public interface ChangeEvent extends Fields {
  enum Kind {
    /** The row is new, or has changed. */
    ROW,
    DELETE,
    /** Every row of the table is gone. */
    TRUNCATE,
    /** The event is about no row, as a heartbeat is. */
    SIGNAL
  }

  Kind kind();

  /** Whether the row was there before, as it is not at an insert or in a snapshot. */
  boolean isUpdate();

  LogPosition position();

  /** Why the event cannot be applied, if it cannot. */
  @Nullable String fault();

  /** The columns whose values are mere stand-ins, each with the reason. */
  Map<String, String> unavailable();

  /**
   * The row before the change, less any column that the database may only have filled in, or null
   * if the event shows none.
   */
  @Nullable Row before(Origin origin);

  /** The event as it came. */
  Fields event();

  @Override
  default Map<String, List<String>> aliases() {
    return event().aliases();
  }

  @Override
  default byte[] bytes() {
    return event().bytes();
  }

  /** What became of the row: snapshot, insert, update or delete. Null if it is about no row. */
  @Nullable String operation();

  /** What the event says of its database and its place in the log, by name. */
  Map<?, ?> source();

  @Override
  default @Nullable RecordType type() {
    return event().type();
  }
}
