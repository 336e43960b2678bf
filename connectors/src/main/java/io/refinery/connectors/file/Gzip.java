package io.refinery.connectors.file;

import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Whole files packed with gzip. */
final class Gzip {
  private static final int BUFFER = 64 * 1024;

  private Gzip() {}

  static OutputStream packing(OutputStream out, String name) {
    try {
      return new GZIPOutputStream(out, BUFFER);
    } catch (IOException e) {
      throw new DataFailure(name + " could not be written", e);
    }
  }

  /** Closes the file, and gives what it holds. That waits on disk, as it is read more than once. */
  static InputFile unpack(InputFile file) {
    long left = Math.max(Limits.GZIP_ALLOWANCE, file.size() * Limits.UNPACKING_RATIO);
    Spool copy = new Spool(file.name());
    // The JDK's own stream can take the end of one member for the end of the file.
    try (file;
        InputStream in =
            new GzipCompressorInputStream(new BufferedInputStream(file.stream(0), BUFFER), true)) {
      byte[] buffer = new byte[BUFFER];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        left -= count;
        if (left < 0) {
          throw file.refusal(
              "it unpacks to more than the limit of "
                  + Limits.UNPACKING_RATIO
                  + " times its size; unpack it yourself if you trust it");
        }
        copy.write(buffer, count);
      }
      return copy.asFile();
    } catch (IOException e) {
      copy.close();
      throw file.damaged("gzip");
    } catch (RuntimeException e) {
      copy.close();
      throw e;
    }
  }
}
