package io.refinery.engine.logs;

import io.refinery.engine.row.Column;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a line of a log into named values. Threads may share one. */
public interface LineParser {
  record Parsed(List<String> names, List<@Nullable Object> values) {}

  /** The columns that every line gives, or none where each line names its own. */
  List<Column> columns();

  /**
   * The line's {@link Parsed} values, or a {@link Failure}.
   *
   * @param written about when the line was written, if that is known, for a time without a year
   */
  Object parse(String line, @Nullable Instant written);
}
