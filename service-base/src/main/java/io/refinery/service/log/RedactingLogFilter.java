package io.refinery.service.log;

import io.quarkus.logging.LoggingFilter;
import java.util.logging.Filter;
import java.util.logging.LogRecord;

/** Keeps what exceptions quote of records out of the log. Their classes and stacks stay. */
@LoggingFilter(name = "without-records")
public final class RedactingLogFilter implements Filter {
  /** It says why a service did not start, which is before any record is read. */
  private static final String START = "io.quarkus.runtime.Application";

  @Override
  public boolean isLoggable(LogRecord entry) {
    Throwable thrown = entry.getThrown();
    if (thrown != null && !START.equals(entry.getLoggerName())) {
      entry.setThrown(RedactedException.of(thrown));
    }
    return true;
  }
}
