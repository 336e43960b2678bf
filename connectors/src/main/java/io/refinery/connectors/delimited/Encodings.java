package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.engine.value.Text;
import java.nio.charset.Charset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Hands the cells of a file that is not UTF-8, and does not say what it is, to {@link CodePages}.
 */
final class Encodings {
  private static final int ENOUGH_BYTES = 16 * 1024;
  private static final int ENOUGH_LINES = 1_000;

  private Encodings() {}

  static TextFile settle(TextFile text, List<String> notes) {
    if (text.stated()) {
      return text;
    }
    Set<String> cells = new LinkedHashSet<>();
    int bytes = 0;
    int valid = 0;
    int invalid = 0;
    ByteWindow in = text.open();
    while (in.at(0) != ByteWindow.END && valid + invalid < ENOUGH_LINES) {
      int length = 0;
      int bits = 0;
      for (int b = in.at(0); b >= 0 && !ByteWindow.isLineBreak(b); b = in.at(length)) {
        bits |= b;
        length = in.skipPlain(length + 1, '\n', '\r');
      }
      if (bits >= 0x80 && in.at(length) != ByteWindow.TOO_FAR) {
        byte[] line = in.copy(length);
        if (Utf8.isValid(line)) {
          valid++;
        } else {
          invalid++;
          // Letter statistics are thrown by the figures and codes in the other cells.
          for (String cell : new String(line, ISO_8859_1).split("[,;\t\"]", -1)) {
            bytes +=
                bytes < ENOUGH_BYTES && !Text.isAscii(cell) && cells.add(cell) ? cell.length() : 0;
          }
        }
      }
      in.advance(length);
      in.skipLine();
    }
    // Other encodings seldom make valid UTF-8 by chance, so this is UTF-8 with bad lines.
    if (valid * 3 >= invalid) {
      return text;
    }
    Charset charset = CodePages.of(" " + String.join(" ", cells) + " ", text.file());
    notes.add(
        "the file is not UTF-8, and is read as "
            + charset
            + "; the option encoding overrides that");
    return new TextFile(text.file(), charset, 0, false);
  }
}
