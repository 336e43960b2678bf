package io.refinery.service.gate;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The access file as it is now, so that a token is added or revoked without a restart. */
final class AccessFile implements Supplier<Grants> {
  private static final Logger LOG = Logger.getLogger(AccessFile.class);

  private final Path path;
  private byte[] content = {};
  private Grants grants = Grants.NONE;
  private @Nullable String fault;

  AccessFile(Path path) {
    this.path = path;
    read();
    if (fault != null) {
      throw new ConfigurationException(fault);
    }
  }

  /** A broken file grants nothing: the edit that broke it may have been a revocation. */
  @Override
  public synchronized Grants get() {
    String before = fault;
    read();
    if (fault != null && !fault.equals(before)) {
      LOG.error(fault + "; its tokens and groups have no access until it is mended");
    }
    return fault == null ? grants : Grants.NONE;
  }

  private void read() {
    try {
      byte[] now = Files.readAllBytes(path);
      if (now.length == 0 || !Arrays.equals(now, content)) {
        grants = Grants.parse(now);
        content = now;
      }
      fault = null;
    } catch (IOException e) {
      fault = "the access file " + path + " cannot be read";
    } catch (IllegalArgumentException e) {
      fault = "the access file " + path + " cannot be used, as " + e.getMessage();
    }
  }
}
