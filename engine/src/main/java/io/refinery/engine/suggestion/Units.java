package io.refinery.engine.suggestion;

import io.refinery.engine.value.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The usual spellings of units, by which a column is known to hold only one. */
public final class Units {
  private static final Pattern AFTER_FIRST_WORD = Pattern.compile("\\.?(\\h.*)?$");
  private static final String SPELLINGS =
      """
      % percent pct,$ us$ usd dollar,€ eur euro,£ gbp,¥ jpy yen,₹ inr rupee,
      mg milligram,g gr gram gramme,kg kgs kilo kilogram,t tonne,oz ounce,lb lbs pound,
      ml millilitre milliliter,cl,l ltr litre liter,gal gallon,
      mm millimetre millimeter,cm centimetre centimeter,m metre meter,km kms kilometre kilometer,
      in inch inches ",ft foot feet,mi mile,m² m2 sqm,ft² ft2 sqft,km/h kmh kph,mph,
      ms millisecond,s sec secs second,min mins minute,h hr hrs hour,day,week wk wks,month,yr yrs year,
      °c,°f,° deg degree,w watt,kw,kwh,v volt,hp,kb,mb,gb,tb,kcal,pc pcs piece\
      """;
  private static final Map<String, String> BY_SPELLING = bySpelling();

  private Units() {}

  /** The same for {@code OZ.}, {@code ounces} and {@code oz. can}. */
  public static String of(String written) {
    String word = AFTER_FIRST_WORD.matcher(Text.fold(written)).replaceFirst("");
    String singular =
        word.length() > 3 && word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
    return BY_SPELLING.getOrDefault(word, BY_SPELLING.getOrDefault(singular, singular));
  }

  public static boolean isKnown(String unit) {
    return BY_SPELLING.containsKey(unit);
  }

  private static Map<String, String> bySpelling() {
    Map<String, String> all = new HashMap<>();
    for (String unit : SPELLINGS.split(",", -1)) {
      String[] spellings = unit.strip().split(" ", -1);
      for (String spelling : spellings) {
        all.put(spelling, spellings[0]);
      }
    }
    return all;
  }
}
