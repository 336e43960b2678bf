package io.refinery.runner.spill;

import io.refinery.connectors.file.Scratch;
import io.refinery.contracts.DataFailure;
import java.io.IOException;
import java.nio.file.Path;

/** The disk could not take or give back what did not fit in memory. The message is for users. */
public final class SpillFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  SpillFailure(Path folder, IOException cause) {
    super(
        "this input needs temporary files, and they cannot be kept in "
            + folder
            + ": "
            + DataFailure.explain(cause)
            + "; make room there, or name another folder in "
            + Scratch.FOLDER_VARIABLE,
        cause);
  }
}
