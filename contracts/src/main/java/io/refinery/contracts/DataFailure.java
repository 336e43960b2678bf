package io.refinery.contracts;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reading, refining or writing broke off on the way. The message is for the user. */
public class DataFailure extends RuntimeException {
  public DataFailure(String message) {
    super(message);
  }

  public DataFailure(String what, IOException cause) {
    super(what + ": " + explain(cause), cause);
  }

  DataFailure(String message, @Nullable Throwable cause, boolean hasStackTrace) {
    super(message, cause, true, hasStackTrace);
  }

  /** The system's reason in a few words, without the path. */
  public static String explain(IOException fault) {
    if (fault instanceof NoSuchFileException) {
      return "there is no such file or folder";
    } else if (fault instanceof AccessDeniedException) {
      return "permission is denied";
    }
    String reason =
        fault instanceof FileSystemException file ? file.getReason() : fault.getMessage();
    return (reason == null ? fault.toString() : reason).toLowerCase(Locale.ROOT);
  }
}
