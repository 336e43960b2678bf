package io.refinery.connectors.delimited;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.engine.value.ByteSink;
import java.nio.charset.Charset;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the encoding of a file that does not state it, from the lines that are not ASCII. */
final class Encodings {
  private static final int ENOUGH_BYTES = 32 * 1024;
  private static final int ENOUGH_LINES = 1_000;
  private static final int LEAST_BYTES = 100;
  private static final int LIKELY = 30;
  private static final int CONFIDENT = 60;
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** What Western text does not hold, but other scripts and code pages do when read as it. */
  private static final Pattern NOT_WESTERN =
      Pattern.compile("[^\\x00-\\x7F]{4}|[\uFFFDƒˆ˜]|\\p{Ll}[ŽŸŠŒ]|\\p{L}[‚„†‡‰‹›¤¥¦¨¯¸¹³]\\p{L}");

  private Encodings() {}

  static TextFile settle(TextFile text, List<String> notes) {
    if (text.stated()) {
      return text;
    }
    ByteSink foreign = new ByteSink(1024);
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
        } else if (invalid++ == 0 || foreign.size() < ENOUGH_BYTES) {
          foreign.put(line).put('\n');
        }
      }
      in.advance(length);
      in.skipLine();
    }
    // Other encodings hardly ever make valid UTF-8 by chance, so this is UTF-8 with bad lines.
    if (valid * 10 >= invalid) {
      return text;
    }
    Charset charset = detect(foreign.toArray(), text.file());
    notes.add(
        "the file is not UTF-8, and is read as "
            + charset
            + "; the option encoding overrides that");
    return new TextFile(text.file(), charset, 0, false);
  }

  /** The detector goes by letter statistics, which need more text than a few names give. */
  private static Charset detect(byte[] lines, InputFile file) {
    CharsetMatch match = new CharsetDetector().setText(lines).detect();
    String name =
        match == null || !Charset.isSupported(match.getName()) ? WESTERN.name() : match.getName();
    int confidence =
        match == null || lines.length < LEAST_BYTES || name.matches("ISO-8859-1|windows-1252|UTF.*")
            ? 0
            : match.getConfidence();
    String western = new String(lines, WESTERN);
    boolean differs =
        confidence >= LIKELY && !western.equals(new String(lines, Charset.forName(name)));
    if (!differs && !NOT_WESTERN.matcher(western).find()) {
      return WESTERN;
    } else if (confidence >= CONFIDENT && !name.startsWith("ISO-8859")) {
      return Charset.forName(name);
    }
    throw file.refusal(
        "it is not UTF-8, and its encoding cannot be told for certain; set the option encoding, such as "
            + (differs
                ? name
                : "windows-1252, windows-1250, windows-1251, x-MacRoman or Shift_JIS"));
  }
}
