package io.refinery.contracts.document;

import java.util.List;
import java.util.Map;

/** Puts the YAML parser's complaints, which name its own tokens, into a reader's words. */
final class YamlFaults {
  /** The first whose key the complaint holds is taken. */
  private static final List<Map.Entry<String, String>> WORDS =
      List.of(
          Map.entry("',' or '}'", "a comma or a closing } is missing"),
          Map.entry("',' or ']'", "a comma or a closing ] is missing"),
          Map.entry("end of stream", "a quote is never closed"),
          Map.entry("expected ':'", "a key lacks its colon"),
          Map.entry("mapping values", "a colon stands where no key can start"),
          Map.entry("sequence entries", "a dash stands where no list can start"),
          Map.entry("escape", "a backslash stands before a character that has no use for one"),
          Map.entry("TAB", "a tab stands here"),
          Map.entry("cannot start", "no value can start with this character"),
          Map.entry("node content", "a value is missing"),
          Map.entry("<block", "this does not line up with what is above it"));

  private YamlFaults() {}

  static String inWords(String complaint) {
    return WORDS.stream()
        .filter(each -> complaint.contains(each.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("it cannot be read from here on");
  }
}
