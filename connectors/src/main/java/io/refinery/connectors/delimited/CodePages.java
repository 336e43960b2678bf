package io.refinery.connectors.delimited;

import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.util.LocaleData;
import com.ibm.icu.util.ULocale;
import io.refinery.connectors.file.InputFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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
 * Asks Tika for the encoding of some text. No library is right both on a lone Western accent and on
 * the neighbours of Windows-1252, so its answer is taken only if the text then reads as words.
 */
final class CodePages {
  private static final Charset WESTERN = Charset.forName("windows-1252");

  /** Text with fewer gets a default, which for a neighbour's accents Tika would never overrule. */
  private static final int ENOUGH_SIGNS = 6;

  private static final List<String> NEIGHBOURING_LANGUAGES =
      List.of("cs", "sk", "pl", "hu", "hr", "ro", "tr", "lt", "lv", "ru", "uk", "el");

  /** What Western words never hold, but other scripts, DOS and Mac do when read as Windows-1252. */
  private static final Pattern NOT_WESTERN =
      Pattern.compile("[^\\x00-\\x7F]{4}|[\uFFFDƒˆ˜]|\\p{Ll}[ŽŸŠŒ]|\\p{L}[‚„†‡‰‹›¤¥¦¨¯¸¹³]\\p{L}");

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

  static Charset of(byte[] sample, InputFile file) {
    boolean isShort =
        IntStream.range(0, sample.length).filter(at -> sample[at] < 0).count() < ENOUGH_SIGNS;
    Charset found = detect(sample, isShort, file);
    if (!NOT_WESTERN.matcher(new String(sample, WESTERN)).find()) {
      String neighbours =
          isShort ? "windows-125[01347]" : "windows-125[01347]|ISO-8859-(2|9|13|16)";
      return found.name().matches(neighbours) && isOneLanguage(new String(sample, found))
          ? found
          : WESTERN;
    } else if (found.equals(WESTERN)) {
      throw file.refusal(
          "it is not UTF-8, and its encoding cannot be told for certain; set the option encoding,"
              + " such as x-MacRoman, IBM850, windows-1250 or windows-1252");
    }
    return found;
  }

  /** Whether nearly all of the letters beyond ASCII are of one alphabet. */
  private static boolean isOneLanguage(String text) {
    int[] letters = text.codePoints().filter(c -> c >= 0x80 && Character.isLetter(c)).toArray();
    return letters.length > 0
        && NEIGHBOURING_LANGUAGES.stream()
            .map(
                language ->
                    LocaleData.getExemplarSet(new ULocale(language), UnicodeSet.ADD_CASE_MAPPINGS))
            .anyMatch(
                alphabet ->
                    Arrays.stream(letters).filter(alphabet::contains).count() * 10
                        >= letters.length * 9L);
  }

  private static Charset detect(byte[] bytes, boolean withDefault, InputFile file) {
    Metadata known = new Metadata();

    known.set("Content-Type", withDefault ? "text/csv; charset=" + WESTERN : "text/csv");
    try (TikaInputStream in = TikaInputStream.get(bytes)) {
      List<EncodingResult> results = DETECTOR.detect(in, known, new ParseContext());
      return results.isEmpty() ? WESTERN : results.get(0).getDecodeAs();
    } catch (IOException e) {
      throw file.failure(e);
    }
  }
}
