package io.refinery.engine.meanings;

import com.ibm.icu.util.ULocale;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Text;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Means(
    name = "country",
    help =
        "A country's ISO code of two or three letters, or its name in English, French, German, Italian, Spanish, Portuguese, Dutch or its own language.",
    valid = {"DE", "na", "USA", "United Kingdom", "Côte d'Ivoire", "Deutschland", "日本"},
    invalid = {"XX", "Europe"},
    hints = {"country", "nation"},
    rank = 6)
public final class Country implements Rule {
  /** Built on first use, as it loads the JDK's names in many languages. */
  private static final class Known {
    static final Map<String, String> CODES = codes();

    private static Map<String, String> codes() {
      Map<String, String> codes = new HashMap<>();
      List<Locale> countries = Stream.of(Locale.getISOCountries()).map(Country::locale).toList();
      for (Locale country : countries) {
        codes.put(plain(country.getCountry()), country.getCountry());
        codes.put(plain(country.getISO3Country()), country.getCountry());
      }
      OTHER_NAMES.forEach((code, names) -> names.forEach(name -> codes.put(plain(name), code)));
      for (String language : List.of("en", "fr", "de", "it", "es", "pt", "nl")) {
        Locale reader = Locale.forLanguageTag(language);
        countries.forEach(
            country ->
                codes.putIfAbsent(plain(country.getDisplayCountry(reader)), country.getCountry()));
      }
      for (Locale country : countries) {
        Locale own = ULocale.addLikelySubtags(ULocale.forLocale(country)).toLocale();
        codes.putIfAbsent(plain(country.getDisplayCountry(own)), country.getCountry());
      }
      return codes;
    }
  }

  private static final Pattern OVERLOOKED = Pattern.compile("[\\p{M}\\h.,'’()-]");

  private static final Pattern LOWER_CASE_CODE = Pattern.compile("[a-z]{2,3}");

  /** Names in wide use that the JDK lacks, or has only in some releases. */
  private static final Map<String, List<String>> OTHER_NAMES =
      Map.ofEntries(
          Map.entry("US", List.of("United States of America")),
          Map.entry("GB", List.of("UK", "Great Britain")),
          Map.entry("RU", List.of("Russian Federation")),
          Map.entry("KR", List.of("Republic of Korea", "Korea, Republic of")),
          Map.entry("CZ", List.of("Czech Republic")),
          Map.entry("TR", List.of("Turkey", "Türkiye")),
          Map.entry("NL", List.of("The Netherlands", "Holland")),
          Map.entry("CI", List.of("Ivory Coast")),
          Map.entry("CD", List.of("Democratic Republic of the Congo", "DR Congo")),
          Map.entry("CG", List.of("Republic of the Congo")),
          Map.entry("CV", List.of("Cape Verde", "Cabo Verde")),
          Map.entry("HK", List.of("Hong Kong")),
          Map.entry("MO", List.of("Macao", "Macau")),
          Map.entry("MM", List.of("Myanmar", "Burma")),
          Map.entry("PS", List.of("Palestine")),
          Map.entry("SZ", List.of("Swaziland")),
          Map.entry("AE", List.of("UAE")));

  /** The country that a code or a name stands for. */
  public static @Nullable Locale find(String text) {
    String code = text.length() > 100 ? null : Known.CODES.get(plain(text));
    return code == null ? null : locale(code);
  }

  private static Locale locale(String code) {
    return new Locale.Builder().setRegion(code).build();
  }

  private static String plain(String name) {
    String folded = Text.fold(name).replace("&", "and");
    String brief =
        folded.startsWith("saint ") ? "st" + folded.substring("saint ".length()) : folded;
    return OVERLOOKED.matcher(Normalizer.normalize(brief, Normalizer.Form.NFD)).replaceAll("");
  }

  @Override
  public boolean accepts(Cell cell) {
    return cell.value() instanceof String text && find(text) != null;
  }

  /** Over a third of all pairs of letters are codes, and in lower case most are units or words. */
  @Override
  public boolean isSign(Cell valid) {
    return !(valid.value() instanceof String text && LOWER_CASE_CODE.matcher(text).matches());
  }
}
