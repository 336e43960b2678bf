package io.refinery.runner.spill;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The disk could not take or give back what did not fit in memory. The message is for users. */
public final class SpillFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  SpillFailure(Path folder, IOException cause) {
    super(
        "this input needs temporary files, and they cannot be kept in "
            + folder
            + ": "
            + reason(cause)
            + "; make room there, or name another folder in "
            + SpillSpace.FOLDER_VARIABLE,
        cause);
  }

  private static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "there is no such folder";
    } else if (cause instanceof AccessDeniedException) {
      return "permission is denied";
    }
    return String.valueOf(cause.getMessage());
  }
}
