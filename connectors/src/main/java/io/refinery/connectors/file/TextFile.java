package io.refinery.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.engine.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of text in a known encoding, which is read as UTF-8.
 *
 * @param start where the text starts, after any byte order mark
 * @param stated whether the user or the file itself names the encoding
 */
public record TextFile(InputFile file, Charset charset, int start, boolean stated) {
  private static final int PROBE = 512;

  /** In the encoding that is given, or that the file's first bytes show, or else in UTF-8. */
  public static TextFile of(InputFile file, @Nullable String encoding) {
    byte[] first = file.start(PROBE);
    Charset given = encoding == null ? null : named(encoding, file);
    for (Charset charset :
        List.of(
            UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE)) {
      byte[] mark = "\uFEFF".getBytes(charset);
      if (first.length >= mark.length
          && Arrays.equals(first, 0, mark.length, mark, 0, mark.length)) {
        if (given != null && !charset.name().startsWith(given.name())) {
          throw file.refusal(
              "it is marked as " + charset + ", not " + encoding + "; remove the option encoding");
        }
        return new TextFile(file, charset, mark.length, true);
      }
    }
    Charset wide = unmarkedUtf16(first);
    if (given != null) {
      return new TextFile(
          file, wide != null && given.name().equals("UTF-16") ? wide : given, 0, true);
    }
    return new TextFile(file, wide == null ? UTF_8 : wide, 0, wide != null);
  }

  public ByteWindow open() {
    return open(0);
  }

  /** Whether opening it at a position costs nothing. Another encoding is decoded up to there. */
  public boolean isSeekable() {
    return charset.equals(UTF_8);
  }

  /** From a {@link ByteWindow#position} on. */
  public ByteWindow open(long position) {
    if (isSeekable()) {
      return new ByteWindow(file.stream(start + position), file, position);
    }
    try {
      InputStream decoded = new Utf8Stream(file.stream(start), charset);
      decoded.skipNBytes(position);
      return new ByteWindow(decoded, file, position);
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /** The beginning of the text, for telling what it is. */
  public String beginning(int bytes) {
    ByteWindow window = open();
    window.at(bytes - 1);
    return Utf8.show(window.copy(Math.min(bytes, window.available())));
  }

  private static Charset named(String encoding, InputFile file) {
    try {
      return Charset.forName(
          encoding.replaceFirst("(?i)-sig$", "").replaceFirst("(?i)^latin-", "latin"));
    } catch (IllegalArgumentException e) {
      throw file.refusal(
          "there is no encoding called "
              + Values.quote(encoding)
              + "; name one such as utf-8, utf-16 or windows-1252");
    }
  }

  /** UTF-16 gives every separator, digit and Latin letter a zero byte, always on the same side. */
  private static @Nullable Charset unmarkedUtf16(byte[] first) {
    int[] zeros = new int[2];
    for (int i = 0; i < first.length; i++) {
      zeros[i % 2] += first[i] == 0 ? 1 : 0;
    }
    int most = Math.max(zeros[0], zeros[1]);
    if (most < 2 || most * 6 < first.length || Math.min(zeros[0], zeros[1]) * 8 > most) {
      return null;
    }
    return zeros[1] > zeros[0] ? UTF_16LE : UTF_16BE;
  }
}
