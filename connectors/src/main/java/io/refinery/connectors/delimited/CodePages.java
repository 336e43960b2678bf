package io.refinery.connectors.delimited;

import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.util.LocaleData;
import com.ibm.icu.util.ULocale;
import io.refinery.connectors.file.InputFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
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
  private static final Charset CENTRAL = Charset.forName("windows-1250");

  /** Text with fewer gets a default, which for a neighbour's accents Tika would never overrule. */
  private static final int ENOUGH_SIGNS = 6;

  private static final List<String> WESTERN_LANGUAGES =
      List.of("fr", "de", "es", "it", "pt", "nl", "da", "sv", "is");
  private static final List<String> NEIGHBOURING_LANGUAGES =
      List.of("cs", "sk", "pl", "hu", "hr", "ro", "tr", "lt", "lv", "ru", "uk", "el");

  /** What Western words never hold, but other scripts, DOS and Mac do when read as Windows-1252. */
  private static final Pattern NOT_WESTERN =
      Pattern.compile("[^\\x00-\\x7F]{4}|[\uFFFDƒˆ˜]|\\p{Ll}[ŽŸŠŒ]|\\p{L}[‚„†‡‰‹›¤¥¦¨¯¸¹³]\\p{L}");

  /** What an accent in a Latin word becomes in the code page of another script. */
  private static final Pattern STRAY_SCRIPT = Pattern.compile("[a-z][\\p{L}&&\\P{IsLatin}]");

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
    String western = new String(sample, WESTERN);
    int[] signs = western.chars().filter(c -> c >= 0x80).toArray();
    boolean isShort = signs.length < ENOUGH_SIGNS || IntStream.of(signs).distinct().count() < 3;
    Charset found = detect(sample, isShort, file);
    String neighbours = isShort ? "windows-125[01347]" : "windows-125[01347]|ISO-8859-(2|9|13)";
    boolean isNeighbour = found.name().matches(neighbours);
    if (found.name().equals("ISO-8859-2")
        && share(new String(sample, CENTRAL), NEIGHBOURING_LANGUAGES)
            >= share(new String(sample, found), NEIGHBOURING_LANGUAGES)) {
      found = CENTRAL;
    }
    String text = new String(sample, found);
    boolean mixesScripts = STRAY_SCRIPT.matcher(text).results().count() * 4 >= signs.length;
    if (NOT_WESTERN.matcher(western).find()) {
      if (!found.equals(WESTERN) && !mixesScripts) {
        return found;
      }
    } else if (!isNeighbour
        || mixesScripts
        || text.equals(western)
        || !spellsBetter(text, western)) {
      return WESTERN;
    } else if (!isShort
        || text.chars().filter(c -> western.indexOf(c) < 0).distinct().count() > 1) {
      // By one letter alone, Turkish Eskişehir cannot be told from Icelandic Kýpur.
      return found;
    }
    throw file.refusal(
        "it is not UTF-8, and its encoding cannot be told for certain; set the option encoding,"
            + " such as windows-1252, windows-1250, windows-1254, x-MacRoman or IBM850");
  }

  private static boolean spellsBetter(String neighbouring, String western) {
    double share = share(neighbouring, NEIGHBOURING_LANGUAGES);
    return share == 1 || (share >= 0.9 && share > share(western, WESTERN_LANGUAGES));
  }

  /** The greatest share of a text's letters beyond ASCII that one of these languages has. */
  private static double share(String text, List<String> languages) {
    int[] letters = text.codePoints().filter(c -> c >= 0x80 && Character.isLetter(c)).toArray();
    long most = 0;
    for (String language : languages) {
      UnicodeSet alphabet =
          LocaleData.getExemplarSet(new ULocale(language), UnicodeSet.ADD_CASE_MAPPINGS);
      most = Math.max(most, IntStream.of(letters).filter(alphabet::contains).count());
    }
    return most / Math.max(1.0, letters.length);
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
