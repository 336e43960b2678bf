package io.refinery.release;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;

/**
 * A tar.gz of one folder, which holds each jar once. A repeat is a hard link, so that every
 * program's folder is whole, and can be copied by itself.
 */
final class Archive implements Closeable {
  private static final int EXECUTABLE = 0755;

  private final String folder;
  private final TarArchiveOutputStream tar;
  private final Map<String, String> jarsByDigest = new HashMap<>();

  Archive(Path file, String folder) throws IOException {
    this.folder = folder;
    tar =
        new TarArchiveOutputStream(
            new GzipCompressorOutputStream(new BufferedOutputStream(Files.newOutputStream(file))));
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
  }

  void add(String path, byte[] content, boolean executable) throws IOException {
    String name = folder + "/" + path;
    String first =
        path.endsWith(".jar")
            ? jarsByDigest.putIfAbsent(DigestUtils.sha256Hex(content), name)
            : null;
    if (first != null) {
      TarArchiveEntry link = new TarArchiveEntry(name, TarConstants.LF_LINK);
      link.setLinkName(first);
      tar.putArchiveEntry(link);
    } else {
      TarArchiveEntry file = new TarArchiveEntry(name);
      file.setSize(content.length);
      if (executable) {
        file.setMode(EXECUTABLE);
      }
      tar.putArchiveEntry(file);
      tar.write(content);
    }
    tar.closeArchiveEntry();
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }
}
