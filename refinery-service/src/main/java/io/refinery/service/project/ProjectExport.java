package io.refinery.service.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** The zip file that an export is written to. */
public final class ProjectExport {
  private final ZipOutputStream zip;

  ProjectExport(ZipOutputStream zip) {
    this.zip = zip;
  }

  public void text(String file, String text) throws IOException {
    next(file).write(text.getBytes(UTF_8));
  }

  /** Begins a file, which ends where the next begins. The stream is not to be closed. */
  public OutputStream next(String file) throws IOException {
    zip.putNextEntry(new ZipEntry(file));
    return zip;
  }
}
