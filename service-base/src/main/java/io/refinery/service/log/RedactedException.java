package io.refinery.service.log;

import io.refinery.contracts.UnavailableException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;

/** An exception as the log shows it: with its message only if its kind never quotes data. */
final class RedactedException extends RuntimeException {
  private static final int MOST_CAUSES = 20;
  private static final List<Class<?>> ABOUT_THE_MACHINERY =
      List.of(
          ApiException.class,
          ConfigException.class,
          UnavailableException.class,
          SocketException.class,
          UnknownHostException.class,
          SSLException.class,
          FileSystemException.class,
          VirtualMachineError.class,
          LinkageError.class);

  private RedactedException(String text, @Nullable Throwable cause) {
    super(text, cause);
  }

  static Throwable of(Throwable thrown) {
    return thrown instanceof RedactedException ? thrown : of(thrown, MOST_CAUSES);
  }

  private static RedactedException of(Throwable thrown, int causes) {
    Throwable cause = causes == 0 ? null : thrown.getCause();
    String text = isSafe(thrown) ? thrown.toString() : thrown.getClass().getName();
    RedactedException redacted =
        new RedactedException(text, cause == null ? null : of(cause, causes - 1));
    redacted.setStackTrace(thrown.getStackTrace());
    return redacted;
  }

  /** A wrapper may repeat its cause's message, so all the causes must be safe too. */
  private static boolean isSafe(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .allMatch(each -> ABOUT_THE_MACHINERY.stream().anyMatch(kind -> kind.isInstance(each)));
  }

  @SuppressWarnings("OverrideThrowableToString") // A stack trace must name the original's class.
  @Override
  public String toString() {
    return String.valueOf(getMessage());
  }
}
