package io.refinery.engine.functions;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.value.Regex;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Functions(Functions.Kind.TEXT)
final class PatternFunctions {
  private PatternFunctions() {}

  @Does(
      help =
          "Whether a regular expression is found in the text. Put it between ^ and $ to ask about the whole text.",
      gives = Type.BOOLEAN,
      examples = {"matches('A-1042', '\\d+') → true", "matches('A-1042', '^\\d+$') → false"})
  static boolean matches(String text, Regex pattern) {
    return pattern.isFoundIn(text);
  }

  @Does(
      help =
          "What a regular expression first matches, or null. If it has groups, this is the first group or the one asked for; 0 is the whole match.",
      gives = Type.STRING,
      examples = {
        "extract('12.5 kg', '[0-9.]+') → \"12.5\"",
        "extract('12.5 kg', '(\\S+) (\\w+)', 2) → \"kg\""
      })
  static @Nullable Object extract(String text, Regex pattern, @Nullable Long group) {
    return pattern.extract(
        text, group == null ? Math.min(1, pattern.pattern().groupCount()) : group);
  }

  @Does(
      help =
          "Every match of a regular expression, as a list. If it has groups, this is the first group of each.",
      gives = Type.LIST,
      examples = {
        "extract_all('3 x 40 x 5', '\\d+')[1] → \"40\"",
        "join(extract_all('Ada King Lovelace', '(\\pL)\\pL*'), '') → \"AKL\""
      })
  static List<String> extractAll(String text, Regex pattern) {
    return pattern.extractAll(text);
  }

  @Does(
      help =
          "The text with every match of a regular expression replaced. $1 stands for the first group, and $$ for a dollar sign.",
      gives = Type.STRING,
      examples = "replace_pattern('Lovelace, Ada', '(\\w+), (\\w+)', '$2 $1') → \"Ada Lovelace\"")
  static Object replacePattern(String text, Regex pattern, String with) {
    return pattern.replace(text, with);
  }
}
