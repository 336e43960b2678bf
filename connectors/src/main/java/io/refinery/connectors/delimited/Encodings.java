package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.refinery.connectors.file.ByteWindow;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.TextFile;
import io.refinery.connectors.file.Utf8;
import io.refinery.engine.value.Text;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The cells of a file whose meaning depends on its encoding, as they are not ASCII. */
public final class Encodings {
  private static final int ENOUGH_BYTES = 16 * 1024;
  private static final int ENOUGH_LINES = 1_000;
  private static final int SHOWN_CELLS = 3;
  private static final int SHOWN_LETTERS = 40;
  private static final List<String> OFFERED =
      List.of(
          "windows-1252",
          "windows-1250",
          "windows-1254",
          "windows-1257",
          "windows-1251",
          "windows-1253",
          "windows-1255",
          "windows-1256",
          "x-MacRoman",
          "IBM850",
          "Shift_JIS",
          "GB18030",
          "Big5",
          "EUC-KR");

  /** Those of the lines that are not UTF-8, with a character for each byte. */
  private final Set<String> cells = new LinkedHashSet<>();

  private int bytes;
  private int valid;
  private int invalid;

  private Encodings(TextFile text) {
    ByteWindow in = text.open();
    while (!text.stated() && in.at(0) != ByteWindow.END && valid + invalid < ENOUGH_LINES) {
      int length = 0;
      int bits = 0;
      for (int b = in.at(0); b >= 0 && !ByteWindow.isLineBreak(b); b = in.at(length)) {
        bits |= b;
        length = in.skipPlain(length + 1, '\n', '\r');
      }
      if (bits >= 0x80 && in.at(length) != ByteWindow.TOO_FAR) {
        add(in.copy(length));
      }
      in.advance(length);
      in.skipLine();
      in.skipAsciiLines();
    }
  }

  private void add(byte[] line) {
    if (Utf8.isValid(line)) {
      valid++;
      return;
    }
    invalid++;
    // The figures and codes in the other cells would throw the detector's letter statistics.
    for (String cell : new String(line, ISO_8859_1).split("[,;\t\"]", -1)) {
      if (bytes < ENOUGH_BYTES && !Text.isAscii(cell) && cells.add(cell)) {
        bytes += cell.length();
      }
    }
  }

  /** The text in its encoding, which {@link CodePages} tells if it is neither stated nor UTF-8. */
  public static TextFile settle(TextFile text, List<String> notes) {
    Encodings found = new Encodings(text);
    // Other encodings seldom make valid UTF-8 by chance, so this is UTF-8 with bad lines.
    if (found.valid * 3 >= found.invalid) {
      return text;
    }
    String sample = " " + String.join(" ", found.cells) + " ";
    Charset charset = CodePages.of(sample.getBytes(ISO_8859_1), text.file());
    notes.add(
        "the file is not UTF-8, and is read as "
            + charset
            + "; the option encoding overrides that");
    return new TextFile(text.file(), charset, 0, false);
  }

  /** For a person to choose from: by encoding, a few cells as it spells them, if it can. */
  public static Map<String, String> spellings(InputFile file) {
    Map<String, String> spellings = new LinkedHashMap<>();
    String shown =
        new Encodings(TextFile.of(file, null))
            .cells.stream()
                .limit(SHOWN_CELLS)
                .map(Encodings::fromFirstSign)
                .collect(Collectors.joining(", "));
    for (String name : shown.isEmpty() ? List.<String>of() : OFFERED) {
      String text = new String(shown.getBytes(ISO_8859_1), Charset.forName(name));
      if (text.indexOf('\uFFFD') < 0) {
        spellings.put(
            name, text.length() > SHOWN_LETTERS ? text.substring(0, SHOWN_LETTERS) + "…" : text);
      }
    }
    return spellings;
  }

  /** Without the words before the first that is not ASCII. */
  private static String fromFirstSign(String cell) {
    int first = 0;
    while (cell.charAt(first) < 0x80) {
      first++;
    }
    return cell.substring(cell.lastIndexOf(' ', first) + 1);
  }
}
