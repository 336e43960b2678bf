package io.refinery.engine.steps.columns;

import io.refinery.engine.value.Text;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A rule that spells column names alike. */
enum NameStyle {
  SNAKE_CASE,
  KEBAB_CASE,
  CAMEL_CASE,
  PASCAL_CASE,
  TITLE_CASE,
  LOWER,
  UPPER;

  /** Anything but letters and digits, and the humps of orderId and HTTPStatus but not of URLs. */
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile(
          "[^\\p{L}\\p{M}\\p{N}]+|(?<=[\\p{Ll}\\p{M}\\p{N}])(?=\\p{Lu})(?<!\\p{Lu}\\p{M})"
              + "|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})(?!\\p{Lu}s(?!\\p{Ll}))");

  /** A name that has no letters or digits stays as it is. */
  String apply(String name) {
    List<String> words =
        BETWEEN_WORDS.splitAsStream(name).filter(word -> !word.isEmpty()).map(Text::lower).toList();
    if (words.isEmpty()) {
      return name;
    }
    return switch (this) {
      case SNAKE_CASE -> String.join("_", words);
      case KEBAB_CASE -> String.join("-", words);
      case CAMEL_CASE -> words.get(0) + capitalized(words.subList(1, words.size()), "");
      case PASCAL_CASE -> capitalized(words, "");
      case TITLE_CASE -> capitalized(words, " ");
      case LOWER -> Text.lower(name);
      case UPPER -> Text.upper(name);
    };
  }

  private static String capitalized(List<String> words, String separator) {
    return words.stream().map(Text::title).collect(Collectors.joining(separator));
  }
}
