package io.refinery.engine.value;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A regular expression in RE2's syntax, which a search gets through in linear time. */
@Written(as = "pattern")
public final class Regex {
  private final Pattern pattern;

  private Regex(Pattern pattern) {
    this.pattern = pattern;
  }

  public static Regex read(Node node) {
    return of(Scalars.scalar(node).text(), node.span());
  }

  /** Compiles a pattern, or refuses it at the place where it stands. */
  public static Regex of(String text, Span at) {
    if (PatternSize.isTooLarge(text)) {
      throw new Refusal(
          at,
          "this pattern is too large or too deeply nested",
          "keep it within "
              + Limits.PATTERN_LENGTH
              + " characters, with repeats such as {50} written out");
    }
    try {
      return new Regex(Pattern.compile(text));
    } catch (PatternSyntaxException e) {
      boolean unsupported = Pattern.compile("\\(\\?<?[=!]|\\\\[1-9]").matcher(text).find();
      throw new Refusal(
          at,
          "this is not a pattern: " + e.getDescription(),
          unsupported
              ? "patterns have no look-ahead, look-behind or back-references"
              : "put \\ before any of ( ) [ ] { } . * + ? that stands for itself");
    }
  }

  public Regex ignoringCase() {
    return new Regex(Pattern.compile(pattern.pattern(), Pattern.CASE_INSENSITIVE));
  }

  /** The pattern that matches only a whole text. */
  public Regex anchored() {
    // An open \Q would quote what follows it.
    String text = pattern.pattern();
    String unescaped = text.replace("\\\\", "");
    String closed =
        unescaped.lastIndexOf("\\Q") > unescaped.lastIndexOf("\\E") ? text + "\\E" : text;
    return new Regex(Pattern.compile("\\A(?:" + closed + ")\\z", pattern.flags()));
  }

  /** For what the other methods do not cover: groups by name, splitting, every match. */
  public Pattern pattern() {
    return pattern;
  }

  public boolean isFoundIn(String text) {
    return pattern.matcher(text).find();
  }

  /** A group of the first match, where 0 is the whole match; null without one; or a failure. */
  public @Nullable Object extract(String text, long group) {
    if (group < 0 || group > pattern.groupCount()) {
      return new Failure("the pattern has no group " + group);
    }
    Matcher match = pattern.matcher(text);
    return match.find() ? match.group((int) group) : null;
  }

  /** What each match holds, or its first group if the pattern has one. Empty ones are left out. */
  public List<String> extractAll(String text) {
    List<String> found = new ArrayList<>();
    for (Matcher match = pattern.matcher(text); match.find(); ) {
      String part = match.group(Math.min(1, pattern.groupCount()));
      if (part != null && !part.isEmpty()) {
        found.add(part);
      }
    }
    return found;
  }

  /**
   * The text with every match replaced, or a {@link Failure}. In the replacement, $1 to $9 and
   * ${name} are groups, $0 is the match, and $$ is a dollar sign; all else stands for itself.
   */
  public Object replace(String text, String replacement) {
    Matcher match = pattern.matcher(text);
    StringBuilder out = new StringBuilder();
    int copied = 0;
    while (match.find()) {
      // An empty match is also found between the two halves of a surrogate pair.
      if (match.start() < text.length() && Character.isLowSurrogate(text.charAt(match.start()))) {
        continue;
      }
      Failure fault = expand(replacement, match, out.append(text, copied, match.start()));
      if (fault != null) {
        return fault;
      }
      copied = match.end();
    }
    return out.length() + text.length() - copied > Limits.TEXT_LENGTH
        ? Characters.TOO_LONG
        : out.append(text, copied, text.length()).toString();
  }

  /** What is wrong with a replacement whatever the text, for a step to refuse it at the check. */
  public @Nullable Failure faultIn(String replacement) {
    return expand(replacement, null, new StringBuilder());
  }

  private @Nullable Failure expand(String replacement, @Nullable Matcher match, StringBuilder out) {
    int at = 0;
    while (at < replacement.length() && out.length() <= Limits.TEXT_LENGTH) {
      boolean marked = replacement.charAt(at) == '$' && at + 1 < replacement.length();
      char next = marked ? replacement.charAt(at + 1) : ' ';
      int end =
          next == '{' ? replacement.indexOf('}', at) + 1 : next >= '0' && next <= '9' ? at + 2 : 0;
      if (end == 0) {
        out.append(replacement.charAt(at));
        at += next == '$' ? 2 : 1;
        continue;
      }
      int group = next == '{' ? group(replacement.substring(at + 2, end - 1)) : next - '0';
      if (group > pattern.groupCount()) {
        return new Failure(
            "the pattern has no group " + replacement.substring(at, end) + "; a dollar sign is $$");
      }
      out.append(match == null ? "" : Objects.requireNonNullElse(match.group(group), ""));
      at = end;
    }
    return out.length() > Limits.TEXT_LENGTH ? Characters.TOO_LONG : null;
  }

  private int group(String name) {
    return name.matches("[0-9]{1,4}")
        ? Integer.parseInt(name)
        : pattern.namedGroups().getOrDefault(name, Integer.MAX_VALUE);
  }

  @Override
  public String toString() {
    return pattern.pattern();
  }
}
