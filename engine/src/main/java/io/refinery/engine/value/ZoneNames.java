package io.refinery.engine.value;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The short names of time zones, each a fixed offset. The JDK takes a name for a region instead, so
 * that EST follows New York into summer, and BST is Bougainville.
 */
final class ZoneNames {
  private static final Pattern WORD =
      Pattern.compile("(?<![A-Za-z/_])[A-Za-z]{2,5}(?![-+/_A-Za-z0-9])");
  private static final int HOUR = 3_600;

  /** A name, then its offsets, each with the zones that mean it so. One without is the usual. */
  private static final String TABLE =
      """
      UT +00, UTC +00, GMT +00, WET +00, WEST +01, WEZ +00, WESZ +01, CET +01, CEST +02, MET +01,
      MEST +02, MEZ +01, MESZ +02, EET +02, EEST +03, OEZ +02, OESZ +03, MSK +03, MSD +04, TRT +03,
      AZOT -01, AZOST +00, WAT +01, WAST +02, CAT +02, SAST +02, EAT +03, IDT +03, IRST +03:30,
      IRDT +04:30, AFT +04:30, PKT +05, NPT +05:45, MMT +06:30, ICT +07, WIB +07, WITA +08, WIT +09,
      HKT +08, SGT +08, MYT +08, PHT +08, JST +09, KST +09, AWST +08, AWDT +09, ACST +09:30,
      ACDT +10:30, AEST +10, AEDT +11, CHST +10, NZST +12, NZDT +13, CHAST +12:45, CHADT +13:45,
      NST -03:30, NDT -02:30, ADT -03, EDT -04, MDT -06, PDT -07, AKST -09, AKDT -08, HST -10,
      HDT -09, HAST -10, HADT -09, BRT -03, BRST -02, ART -03, ARST -02, UYT -03, CLT -04, CLST -03,
      PYT -04, PYST -03, BOT -04, VET -04, COT -05, PET -05,
      EST -05 +10=Australia/,
      CDT -05 -04=America/Havana|Cuba,
      MST -07 +08=Asia/Kuala_Lumpur|Asia/Kuching,
      PST -08 +08=Asia/Manila +05=Asia/Karachi,
      BST +01=Europe/|GB +06=Asia/Dhaka|Asia/Dacca +11=Pacific/Bougainville,
      IST +05:30=Asia/ +01=Europe/Dublin|Eire +02=Asia/Jerusalem|Asia/Tel_Aviv|Israel,
      CST -06=America/|US/|Canada/|Mexico/|CST6CDT +08=Asia/|PRC -05=America/Havana|Cuba +09:30=Australia/,
      AST -04=America/|Atlantic/|Canada/ +03=Asia/,
      GST +04=Asia/ -02=Atlantic/South_Georgia +10=Pacific/Guam,
      SST -11=Pacific/|US/Samoa +08=Asia/Singapore|Singapore,
      AMT -04=America/ +04=Asia/Yerevan,
      ECT -05=America/Guayaquil +01=Europe/
      """;

  private static final Map<String, List<Sense>> SENSES = senses();

  private record Sense(ZoneOffset offset, @Nullable Pattern zones) {
    boolean isMeantIn(ZoneId zone) {
      if (zone instanceof ZoneOffset fixed) {
        return fixed.equals(offset);
      }
      int ahead =
          offset.getTotalSeconds()
              - zone.getRules().getStandardOffset(Instant.now()).getTotalSeconds();
      return zones != null
          && zones.matcher(zone.getId()).lookingAt()
          && (ahead == 0 || ahead == HOUR);
    }
  }

  private ZoneNames() {}

  /**
   * The text with an offset in place of a zone's name, or a failure if the zone leaves a choice.
   */
  static Object resolved(String text, ZoneId zone) {
    MatchResult name =
        WORD.matcher(text)
            .results()
            .filter(word -> SENSES.containsKey(Text.upper(word.group())))
            .reduce((first, second) -> second)
            .orElse(null);
    if (name == null) {
      return text;
    }
    List<Sense> senses = SENSES.getOrDefault(Text.upper(name.group()), List.of());
    return senses.stream()
        .filter(sense -> sense.isMeantIn(zone))
        .findFirst()
        .or(() -> senses.stream().filter(sense -> sense.zones == null).findFirst())
        .<Object>map(
            sense -> text.substring(0, name.start()) + spelt(sense) + text.substring(name.end()))
        .orElseGet(
            () ->
                Failure.of(
                    text,
                    "has the zone name %s, which may be %s; give the zone that is meant, as in zone: Europe/London"
                        .formatted(
                            name.group(),
                            String.join(" or ", senses.stream().map(ZoneNames::spelt).toList()))));
  }

  private static String spelt(Sense sense) {
    return sense.offset.equals(ZoneOffset.UTC) ? "+00:00" : sense.offset.getId();
  }

  private static Map<String, List<Sense>> senses() {
    Map<String, List<Sense>> all = new HashMap<>();
    for (String entry : TABLE.split(",", -1)) {
      String[] words = entry.strip().split(" ", -1);
      List<Sense> senses = new ArrayList<>();
      for (int i = 1; i < words.length; i++) {
        String[] parts = words[i].split("=", -1);
        senses.add(
            new Sense(
                ZoneOffset.of(parts[0]), parts.length > 1 ? Pattern.compile(parts[1]) : null));
      }
      all.put(words[0], senses);
    }
    return all;
  }
}
