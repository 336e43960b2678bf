package io.refinery.engine.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Does;
import io.refinery.engine.expression.Functions;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Accents;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

@Functions(Functions.Kind.TEXT)
final class TextFunctions {
  private TextFunctions() {}

  @Does(
      help = "The number of characters. An emoji is one, and so is a letter with its accents.",
      gives = Type.INTEGER,
      examples = {"length('Zoë') → 3", "length('🇳🇴!') → 2"})
  static long length(String text) {
    return Characters.count(text);
  }

  @Does(
      help = "The text in small letters.",
      gives = Type.STRING,
      examples = "lower('ÅSA') → \"åsa\"")
  static String lower(String text) {
    return Text.lower(text);
  }

  @Does(
      help = "The text in capitals.",
      gives = Type.STRING,
      examples = "upper('Straße') → \"STRASSE\"")
  static String upper(String text) {
    return Text.upper(text);
  }

  @Does(
      help = "The text with a capital at the start of each word only.",
      gives = Type.STRING,
      examples = "title('NEW york') → \"New York\"")
  static String title(String text) {
    return Text.title(text);
  }

  @Does(
      help = "The text without white space at either end.",
      gives = Type.STRING,
      examples = "trim('  a b ') → \"a b\"")
  static String trim(String text) {
    return Text.strip(text);
  }

  @Does(
      help =
          "So many characters, or all, from a position on. The first is at 1, and the last at -1.",
      gives = Type.STRING,
      examples = {"substring('refinery', 3, 4) → \"fine\"", "substring('refinery', -3) → \"ery\""})
  static String substring(String text, long start, @Nullable Long length) {
    return Characters.substring(text, start, length == null ? Long.MAX_VALUE : length);
  }

  @Does(
      help = "The first so many characters.",
      gives = Type.STRING,
      examples = "left('👍🏽ok', 1) → \"👍🏽\"")
  static String left(String text, long count) {
    return Characters.substring(text, 1, count);
  }

  @Does(
      help = "The last so many characters.",
      gives = Type.STRING,
      examples = {"right('A-1042', 4) → \"1042\"", "right('ab', 5) → \"ab\""})
  static String right(String text, long count) {
    return Characters.substring(text, -count, count);
  }

  @Does(
      help =
          "The text before the first separator, or before the nth; -1 is the last. Null if there is none.",
      gives = Type.STRING,
      examples = {"text_before('a/b/c.txt', '/', -1) → \"a/b\"", "text_before('ab', '/') → null"})
  static @Nullable String textBefore(String text, String separator, @Nullable Long nth) {
    int at = Text.indexOfNth(text, separator, nth == null ? 1 : nth);
    return at < 0 ? null : text.substring(0, at);
  }

  @Does(
      help =
          "The text after the first separator, or after the nth; -1 is the last. Null if there is none.",
      gives = Type.STRING,
      examples = {
        "text_after('a/b/c.txt', '/') → \"b/c.txt\"",
        "text_after('a, b, c', ', ', 2) → \"c\""
      })
  static @Nullable String textAfter(String text, String separator, @Nullable Long nth) {
    int at = Text.indexOfNth(text, separator, nth == null ? 1 : nth);
    return at < 0 ? null : text.substring(at + separator.length());
  }

  @Does(
      help = "The text without the accents and strokes of its Latin and Greek letters.",
      gives = Type.STRING,
      examples = "remove_accents('Łódź') → \"Lodz\"")
  static String removeAccents(String text) {
    return Accents.remove(text);
  }

  @Does(
      help = "The values joined as text. Unlike +, it leaves nulls out and never adds.",
      gives = Type.STRING,
      examples = "concat(5, null, 5) → \"55\"")
  static Term concat(Term... values) {
    List<Term> texts = Stream.of(values).map(Term::asText).toList();
    return Term.derived(
        Type.STRING,
        texts,
        row -> {
          StringBuilder joined = new StringBuilder();
          for (Term each : texts) {
            Object text = each.evaluate(row);
            if (text instanceof Failure) {
              return text;
            } else if (text != null && joined.append(text).length() > Limits.TEXT_LENGTH) {
              return Characters.TOO_LONG;
            }
          }
          return joined.toString();
        });
  }

  @Does(
      help = "Whether the text starts with the other.",
      gives = Type.BOOLEAN,
      examples = "starts_with('A-1042', 'A-') → true")
  static boolean startsWith(String text, String start) {
    return text.startsWith(start);
  }

  @Does(
      help = "Whether the text ends with the other.",
      gives = Type.BOOLEAN,
      examples = "ends_with('a.CSV', '.csv') → false")
  static boolean endsWith(String text, String end) {
    return text.endsWith(end);
  }

  @Does(
      help = "Where the part first starts in the text, from 1, or 0 if nowhere.",
      gives = Type.INTEGER,
      examples = {"position('ada@example.org', '@') → 4", "position('ada', '@') → 0"})
  static long position(String text, String part) {
    int at = text.indexOf(part);
    // Counting up to and with the part's first char finds the character that holds it.
    return at < 0
        ? 0
        : part.isEmpty() ? 1 : Characters.count(text.substring(0, text.offsetByCodePoints(at, 1)));
  }

  @Does(
      help = "The text with every occurrence of plain text replaced.",
      gives = Type.STRING,
      examples = "replace('1.2.3', '.', '-') → \"1-2-3\"")
  static Object replace(String text, String find, String with) {
    return Characters.replace(text, find, with);
  }

  @Does(
      help =
          "The parts between the separators, as a list. An empty separator gives the characters.",
      gives = Type.LIST,
      examples = {
        "split('a,,b', ',') → [\"a\",\"\",\"b\"]",
        "split('ada@example.org', '@')[1] → \"example.org\""
      })
  static List<String> split(String text, String separator) {
    return separator.isEmpty()
        ? Characters.each(text)
        : List.of(text.split(Pattern.quote(separator), -1));
  }

  @Does(
      help =
          "The text filled up on the left to a width, with spaces or a filler. Longer text is not cut.",
      gives = Type.STRING,
      examples = "pad_left(42, 5, '0') → \"00042\"")
  static Object padLeft(String text, long width, @Nullable String filler) {
    return Characters.padStart(text, width, filler == null ? " " : filler);
  }

  @Does(
      help =
          "The text filled up on the right to a width, with spaces or a filler. Longer text is not cut.",
      gives = Type.STRING,
      examples = "pad_right('ab', 4) → \"ab  \"")
  static Object padRight(String text, long width, @Nullable String filler) {
    return Characters.padEnd(text, width, filler == null ? " " : filler);
  }

  @Does(
      help =
          "How many characters must be added, removed or changed to turn one text into the other.",
      gives = Type.INTEGER,
      examples = {"edit_distance('Berlin', 'Brelin') → 2", "edit_distance('ok👍🏽', 'ok') → 1"})
  static Object editDistance(String text, String other) {
    if (Math.max(Characters.count(text), Characters.count(other)) > Limits.EDIT_DISTANCE_LENGTH) {
      return new Failure(
          "edit_distance takes at most " + Limits.EDIT_DISTANCE_LENGTH + " characters");
    }
    Map<String, Character> codes = new HashMap<>();
    return (long)
        LevenshteinDistance.getDefaultInstance().apply(coded(text, codes), coded(other, codes));
  }

  @Does(
      help =
          "The SHA-256 of the text in UTF-8, or of bytes, in hexadecimal. It does not hide a value that can be guessed; the step pseudonymize does.",
      gives = Type.STRING,
      examples = "left(sha256('abc'), 16) → \"ba7816bf8f01cfea\"")
  static Term sha256(Term value) {
    return (value.type() == Type.BYTES ? value : value.asText())
        .map(Type.STRING, TextFunctions::hash);
  }

  private static String hash(Object value) {
    byte[] content =
        value instanceof Bytes bytes ? bytes.array() : Values.text(value).getBytes(UTF_8);
    return HexFormat.of().formatHex(Keys.sha256().digest(content));
  }

  /** One char for each character, however many it takes. */
  private static String coded(String text, Map<String, Character> codes) {
    StringBuilder coded = new StringBuilder();
    for (String character : Characters.each(text)) {
      codes.putIfAbsent(character, (char) codes.size());
      coded.append(codes.get(character));
    }
    return coded.toString();
  }
}
