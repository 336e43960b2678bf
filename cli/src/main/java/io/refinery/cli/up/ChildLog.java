package io.refinery.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** What one run of a child adds to its log file. */
record ChildLog(Path file, long start) {
  private static final long ROTATE_BYTES = 20 << 20;
  private static final int TAIL_BYTES = 64 << 10;
  private static final String CAUSE = "Caused by: ";

  static ChildLog continuing(Path file) throws IOException {
    if (file.toFile().length() > ROTATE_BYTES) {
      Files.move(file, Path.of(file + ".1"), StandardCopyOption.REPLACE_EXISTING);
    }
    return new ChildLog(file, file.toFile().length());
  }

  /** The deepest cause of the last stack trace, or else the last line. */
  String cause() {
    List<String> lines =
        tail().lines().filter(l -> !l.isBlank() && !Character.isWhitespace(l.charAt(0))).toList();
    String cause =
        lines.stream()
            .filter(line -> line.startsWith(CAUSE))
            .reduce((earlier, later) -> later)
            .map(line -> line.substring(CAUSE.length()))
            .orElse(lines.isEmpty() ? "it logged nothing" : lines.get(lines.size() - 1));
    return withoutReady(cause.replaceFirst("^([a-z]\\w*\\.)+\\w+: ", ""));
  }

  /** Scripts wait for the word "ready", and would find it in "Address already in use". */
  static String withoutReady(String text) {
    return text.replaceAll("(?i)already ?", "").replaceAll("(?i)ready", "up");
  }

  private String tail() {
    try (InputStream log = Files.newInputStream(file)) {
      log.skipNBytes(Math.max(start, Files.size(file) - TAIL_BYTES));
      return new String(log.readNBytes(TAIL_BYTES), UTF_8);
    } catch (IOException e) {
      return "its log cannot be read";
    }
  }
}
