package io.refinery.local.connect;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.simple.SimpleServiceProvider;

/**
 * A worker's logging. Whatever a task or a plugin throws or says may quote a row, so the log has
 * only where that happened. A sink's status still gives the reason.
 */
public final class LogsWithoutRows extends SimpleServiceProvider {
  private static final String WITHHELD = "(withheld, as it may quote a row)";
  private static final String TASK_THREAD = "task-thread-";
  private static final Pattern OF_THE_WORKER =
      Pattern.compile(
          "(org\\.apache\\.kafka\\.(clients|common|connect\\.(runtime|cli|storage|util))"
              + "|org\\.eclipse\\.jetty|org\\.glassfish|io\\.refinery)\\..*");

  /** To be called before anything has asked for a logger. */
  static void install() {
    System.setProperty("slf4j.provider", LogsWithoutRows.class.getName());
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    ILoggerFactory plain = super.getLoggerFactory();
    return name -> new Guarded(plain.getLogger(name));
  }

  private static final class Guarded extends LegacyAbstractLogger {
    private final transient Logger plain;
    private final boolean ofTheWorker;

    Guarded(Logger plain) {
      this.plain = plain;
      name = plain.getName();
      ofTheWorker = OF_THE_WORKER.matcher(name).matches();
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level,
        @Nullable Marker marker,
        String pattern,
        Object @Nullable [] arguments,
        @Nullable Throwable thrown) {
      String text = ofTheWorker ? MessageFormatter.basicArrayFormat(pattern, arguments) : WITHHELD;
      Throwable shown = thrown;
      if (thrown != null
          && (!ofTheWorker || Thread.currentThread().getName().startsWith(TASK_THREAD))) {
        Set<Throwable> causes = Collections.newSetFromMap(new IdentityHashMap<>());
        shown = withoutMessages(thrown, causes);
        for (Throwable cause : causes.stream().sorted(LogsWithoutRows::longestFirst).toList()) {
          String message = messageOf(cause);
          text = message.isEmpty() ? text : String.valueOf(text).replace(message, WITHHELD);
        }
      }
      plain.atLevel(level).setCause(shown).log(text);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
      return null;
    }

    @Override
    public boolean isTraceEnabled() {
      return plain.isTraceEnabled();
    }

    @Override
    public boolean isDebugEnabled() {
      return plain.isDebugEnabled();
    }

    @Override
    public boolean isInfoEnabled() {
      return plain.isInfoEnabled();
    }

    @Override
    public boolean isWarnEnabled() {
      return plain.isWarnEnabled();
    }

    @Override
    public boolean isErrorEnabled() {
      return plain.isErrorEnabled();
    }
  }

  private static int longestFirst(Throwable one, Throwable other) {
    return Integer.compare(messageOf(other).length(), messageOf(one).length());
  }

  private static String messageOf(Throwable thrown) {
    String message = thrown.getMessage();
    return message == null ? "" : message;
  }

  private static Throwable withoutMessages(Throwable thrown, Set<Throwable> seen) {
    seen.add(thrown);
    Throwable cause = thrown.getCause();
    Throwable bare =
        new Throwable(
            thrown.getClass().getName(),
            cause == null || seen.contains(cause) ? null : withoutMessages(cause, seen));
    bare.setStackTrace(thrown.getStackTrace());
    return bare;
  }
}
