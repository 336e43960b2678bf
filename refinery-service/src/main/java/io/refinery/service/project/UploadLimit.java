package io.refinery.service.project;

import io.refinery.connectors.DataRefusal;
import io.refinery.contracts.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies what a user sends to disk, and refuses it once it is too large. */
public final class UploadLimit {
  private UploadLimit() {}

  public static void copy(InputStream content, Path copy) throws IOException {
    byte[] buffer = new byte[1 << 16];
    long size = 0;
    try (OutputStream out = Files.newOutputStream(copy)) {
      for (int read = content.read(buffer); read >= 0; read = content.read(buffer)) {
        size += read;
        if (size > Limits.UPLOAD_BYTES) {
          throw new DataRefusal(Limits.UPLOAD_TOO_LARGE);
        }
        out.write(buffer, 0, read);
      }
    }
  }
}
