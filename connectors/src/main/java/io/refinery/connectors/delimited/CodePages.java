package io.refinery.connectors.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.InputFile;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.tika.detect.CompositeEncodingDetector;
import org.apache.tika.detect.EncodingDetector;
import org.apache.tika.detect.EncodingResult;
import org.apache.tika.detect.MetadataCharsetDetector;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.ml.chardetect.MojibusterEncodingDetector;
import org.apache.tika.ml.junkdetect.JunkFilterEncodingDetector;
import org.apache.tika.parser.ParseContext;

/**
 * Asks Tika for the encoding of some text, with Windows-1252 as the default. No library is right
 * both on a lone Western accent and on the neighbours of that code page, so two of Tika's answers
 * are not taken: a rare encoding for one or two signs, and a default that it would not choose
 * unprompted. Nor is the default taken where it plainly garbles a word.
 */
final class CodePages {
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** Those that Tika does not mistake Western text for. */
  private static final List<String> NEIGHBOURS =
      List.of("windows-1250", "windows-1251", "windows-1253", "windows-1254");

  /** What the accents of DOS and Mac become in Windows-1252, and Western words never hold. */
  private static final Pattern GARBLED =
      Pattern.compile("[ƒˆ˜]|\\p{Ll}[ŽŸŠŒ]|\\p{L}[‚„†‡‰‹›¤¥¦¨¯¸¹³]\\p{L}");

  /** Its models take a moment to load, which a file in UTF-8 never waits for. */
  private static final EncodingDetector DETECTOR = detector();

  private CodePages() {}

  private static EncodingDetector detector() {
    try {
      return new CompositeEncodingDetector(
          List.of(
              new MetadataCharsetDetector(),
              new MojibusterEncodingDetector(),
              new JunkFilterEncodingDetector()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The encoding of bytes, each of which is given as the character with its number. */
  static Charset of(String sample, InputFile file) {
    byte[] bytes = sample.getBytes(ISO_8859_1);
    Charset found = likeliest(sample, bytes, file);
    if (found.equals(WESTERN) && GARBLED.matcher(new String(bytes, found)).find()) {
      throw file.refusal(
          "it is not UTF-8, and its encoding cannot be told for certain; set the option encoding,"
              + " such as x-MacRoman, IBM850, windows-1250 or windows-1252");
    }
    return found;
  }

  private static Charset likeliest(String sample, byte[] bytes, InputFile file) {
    Charset found = detect(bytes, "text/csv; charset=" + WESTERN, file);
    int[] signs = sample.chars().filter(c -> c >= 0x80).distinct().sorted().toArray();
    // Where DOS and Mac have their commonest accents, Windows has nothing, or next to nothing.
    if (signs.length <= 2 && (signs[0] == 0x80 || signs[0] > 0x90)) {
      return NEIGHBOURS.contains(found.name()) ? found : WESTERN;
    }
    Charset unprompted = found.equals(WESTERN) ? detect(bytes, "text/csv", file) : found;
    if (NEIGHBOURS.contains(unprompted.name())
        && !new String(bytes, found).equals(new String(bytes, unprompted))) {
      throw file.refusal(
          List.of(choice(bytes, unprompted, found), choice(bytes, found, unprompted)));
    }
    return found;
  }

  private static Charset detect(byte[] bytes, String type, InputFile file) {
    Metadata known = new Metadata();
    known.set("Content-Type", type);
    try (TikaInputStream in = TikaInputStream.get(bytes)) {
      List<EncodingResult> results = DETECTOR.detect(in, known, new ParseContext());
      return results.isEmpty() ? WESTERN : results.get(0).getDecodeAs();
    } catch (IOException e) {
      throw file.failure(e);
    }
  }

  /** Shows the first word on which the two differ. */
  private static DataRefusal.Choice choice(byte[] bytes, Charset own, Charset other) {
    String[] words = new String(bytes, own).split(" ", -1);
    String[] others = new String(bytes, other).split(" ", -1);
    int at = 0;
    while (words[at].equals(others[at])) {
      at++;
    }
    return new DataRefusal.Choice(
        "the text says " + Values.quote(words[at]), Map.of("encoding", own.name()));
  }
}
