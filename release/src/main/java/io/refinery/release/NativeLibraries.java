package io.refinery.release;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Takes other platforms' code out of jars such as RocksDB's, which has it for a dozen. */
final class NativeLibraries {
  private static final Pattern LIBRARY = Pattern.compile(".*\\.(so|dylib|jnilib|dll)");

  private NativeLibraries() {}

  /** A jar that has nothing to lose stays as it is, byte for byte. */
  static byte[] keepOnly(Platform platform, Path jar) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(jar).get()) {
      Set<String> foreign = new HashSet<>();
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        if (LIBRARY.matcher(entry.getName()).matches()) {
          try (InputStream library = zip.getInputStream(entry)) {
            if (!platform.canLoad(library.readNBytes(Platform.HEADER_BYTES))) {
              foreign.add(entry.getName());
            }
          }
        }
      }
      if (foreign.isEmpty()) {
        return Files.readAllBytes(jar);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ZipArchiveOutputStream out = new ZipArchiveOutputStream(bytes)) {
        zip.copyRawEntries(out, entry -> !foreign.contains(entry.getName()));
      }
      return bytes.toByteArray();
    }
  }
}
