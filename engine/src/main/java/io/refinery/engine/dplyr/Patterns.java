package io.refinery.engine.dplyr;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Term;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Regex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** R's searching and replacing, on patterns that run in linear time. */
final class Patterns {
  private static final String OPTIONS = "ignore.case = FALSE, perl = FALSE, fixed = FALSE)";
  private static final String WORD = "\\pL\\p{Nd}_";
  // In R these know every script; in RE2 they would know only ASCII. Its tables lack newer emoji.
  private static final Map<String, String> CLASSES =
      Map.of(
          "[:alpha:]", "\\pL",
          "[:alnum:]", "\\pL\\p{Nd}",
          "[:upper:]", "\\p{Lu}",
          "[:lower:]", "\\p{Ll}",
          "[:punct:]", "\\pP\\pS\\p{No}\\x{1F000}-\\x{1FAFF}");

  private Patterns() {}

  static List<Builtin> all() {
    return List.of(
        new Builtin(
            "grepl(pattern, x, " + OPTIONS,
            "Whether the pattern is found. It is FALSE for NA.",
            Patterns::search),
        new Builtin(
            "sub(pattern, replacement, x, " + OPTIONS,
            "Replaces the first match. \\\\1 is a group.",
            call -> replacing(call, false)),
        new Builtin(
            "gsub(pattern, replacement, x, " + OPTIONS,
            "Replaces every match. \\\\1 is a group.",
            call -> replacing(call, true)));
  }

  /** A pattern in R's default syntax, where the longest of the leftmost matches wins. */
  static Pattern extended(String text, boolean ignoreCase, Syntax where) {
    boolean lazy = Pattern.compile("(^|[^\\\\])[*+?}]\\?").matcher(text).find();
    int flags = Pattern.DOTALL | (lazy ? 0 : Pattern.LONGEST_MATCH);
    return compile(
        translate(text, where), flags | (ignoreCase ? Pattern.CASE_INSENSITIVE : 0), where);
  }

  private static Pattern compile(String text, int flags, Syntax where) {
    Regex.read(new Node.Scalar(text, Node.Scalar.Kind.TEXT, where.place().span(), text));
    return Pattern.compile(text, flags);
  }

  private static Pattern pattern(Call call) {
    String text = call.word("pattern");
    Syntax where = call.get("pattern");
    boolean ignoreCase = call.flag("ignore.case");
    if (call.flag("fixed")) {
      return compile(Pattern.quote(text), 0, where);
    }
    return call.flag("perl")
        ? compile(text, ignoreCase ? Pattern.CASE_INSENSITIVE : 0, where)
        : extended(text, ignoreCase, where);
  }

  private static String translate(String text, Syntax where) {
    StringBuilder out = new StringBuilder();
    for (int at = 0; at < text.length(); ) {
      char next = text.charAt(at++);
      if (next == '[') {
        at = translateSet(text, at, out.append(next));
      } else if (next == '\\' && at < text.length()) {
        char escaped = text.charAt(at++);
        if (escaped == '<' || escaped == '>' || escaped == 'p' || escaped == 'P') {
          throw where.refusal(
              "\\\\" + escaped + " is not supported here",
              "\\\\b is the edge of a word, and \\\\p needs perl = TRUE");
        }
        out.append(
            escaped == 'w'
                ? "[" + WORD + "]"
                : escaped == 'W' ? "[^" + WORD + "]" : "\\" + escaped);
      } else {
        out.append(next);
      }
    }
    return out.toString();
  }

  /** Between brackets a backslash stands for itself, as does a bracket that comes first. */
  private static int translateSet(String text, int from, StringBuilder out) {
    int first = text.startsWith("^", from) ? from + 1 : from;
    out.append(text, from, first);
    int at = first;
    while (at < text.length() && (at == first || text.charAt(at) != ']')) {
      int end = text.startsWith("[:", at) ? text.indexOf(":]", at + 2) : -1;
      String item = text.substring(at, end < 0 ? at + 1 : end + 2);
      out.append(
          item.length() == 1 && "\\[]".contains(item)
              ? "\\" + item
              : CLASSES.getOrDefault(item, item));
      at += item.length();
    }
    return at;
  }

  private static Term search(Call call) {
    Pattern pattern = pattern(call);
    return ChoiceFunctions.test(
        call.text("x"), x -> x != null && pattern.matcher((String) x).find());
  }

  private static Term replacing(Call call, boolean all) {
    Pattern pattern = pattern(call);
    String replacement = call.word("replacement");
    List<Object> parts =
        call.flag("fixed")
            ? List.of(replacement)
            : parts(replacement, pattern, call.get("replacement"));
    return call.text("x").map(Type.STRING, x -> replace((String) x, pattern, parts, all));
  }

  /** The replacement as texts and numbers of groups. */
  private static List<Object> parts(String replacement, Pattern pattern, Syntax where) {
    List<Object> parts = new ArrayList<>();
    StringBuilder plain = new StringBuilder();
    for (int at = 0; at < replacement.length(); ) {
      char next = replacement.charAt(at++);
      if (next != '\\') {
        plain.append(next);
      } else if (at < replacement.length()) {
        char escaped = replacement.charAt(at++);
        if ("ULE".indexOf(escaped) >= 0) {
          throw where.refusal("\\\\" + escaped + " is not supported", "use toupper() or tolower()");
        } else if (escaped == '0') {
          throw where.refusal("\\\\0 is not supported", "put the pattern in ( ), and write \\\\1");
        } else if (!NumberText.isDigit(escaped)) {
          plain.append(escaped);
        } else if (escaped - '0' > pattern.groupCount()) {
          throw where.refusal("the pattern has no group " + escaped, null);
        } else {
          parts.addAll(List.of(plain.toString(), escaped - '0'));
          plain.setLength(0);
        }
      }
    }
    parts.add(plain.toString());
    return parts;
  }

  private static Object replace(String text, Pattern pattern, List<Object> parts, boolean all) {
    Matcher match = pattern.matcher(text);
    StringBuilder out = new StringBuilder();
    int copied = 0;
    int lastEnd = -1;
    for (int from = 0; match.find(from); ) {
      // An empty match that touches the match before it does not count.
      if (match.end() > lastEnd) {
        out.append(text, copied, match.start());
        for (Object part : parts) {
          out.append(
              part instanceof Integer group
                  ? Objects.requireNonNullElse(match.group(group), "")
                  : part);
          if (out.length() + text.length() - match.end() > Limits.TEXT_LENGTH) {
            return Characters.TOO_LONG;
          }
        }
        copied = match.end();
        lastEnd = copied;
      }
      if (!all || match.end() == text.length()) {
        break;
      }
      from = match.end() > match.start() ? match.end() : text.offsetByCodePoints(match.end(), 1);
    }
    return out.append(text, copied, text.length()).toString();
  }
}
