package io.refinery.service.job;

import io.refinery.contracts.DataFailure;
import io.refinery.service.process.Folders;
import java.io.IOException;
import java.nio.file.Path;
import org.jboss.logging.Logger;

/** A run's room on the server's disk, which goes when the run ends. */
record RunFolder(Path path) implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(RunFolder.class);

  /** A folder that stays behind is no reason to call a run failed. */
  @Override
  public void close() {
    try {
      Folders.delete(path);
    } catch (IOException e) {
      LOG.warnf("%s could not be removed: %s", path, DataFailure.explain(e));
    }
  }
}
