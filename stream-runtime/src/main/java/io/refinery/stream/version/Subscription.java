package io.refinery.stream.version;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.refinery.contracts.Topics;
import io.refinery.contracts.flow.Source;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a source reads: those that it names, or those that its pattern matches.
 *
 * @param excepted what the pattern leaves out: the flow's own targets, and any that the source
 *     lists
 */
public record Subscription(List<String> topics, @Nullable Pattern pattern, Set<String> excepted) {
  /** Letters that stand for themselves, and any sign that lets the last of them be left out. */
  private static final Pattern FIXED_START = Pattern.compile("((?:[\\w-]|\\\\\\.)+)([?*{]?)");

  public static Subscription of(List<String> topics) {
    return new Subscription(topics.stream().distinct().toList(), null, Set.of());
  }

  /** What a source's text names. */
  public static Subscription of(Source source, Collection<String> written) {
    String pattern = source.topicPattern();
    return pattern == null
        ? of(source.topics())
        : matching(pattern, source.exceptTopics(), written);
  }

  public static Subscription matching(
      String pattern, Collection<String> except, Collection<String> written) {
    return new Subscription(
        List.of(),
        Pattern.compile(pattern),
        Stream.concat(except.stream(), written.stream()).collect(Collectors.toUnmodifiableSet()));
  }

  public boolean includes(String topic) {
    return pattern == null
        ? topics.contains(topic)
        : !Topics.isInternal(topic) && !excepted.contains(topic) && pattern.matches(topic);
  }

  /** The named topics, or else those of the existing ones that match, in a fixed order. */
  public List<String> among(Supplier<? extends Collection<String>> existing) {
    return pattern == null
        ? topics
        : existing.get().stream().filter(this::includes).sorted().toList();
  }

  public @Nullable String patternText() {
    return pattern == null ? null : pattern.pattern();
  }

  /** Whether some topic could be in both. Two patterns could, unless they begin differently. */
  public boolean mayOverlap(Subscription other) {
    if (pattern == null || other.pattern == null) {
      return topics.stream().anyMatch(other::includes)
          || other.topics.stream().anyMatch(this::includes);
    }
    String own = fixedStart(pattern.pattern());
    String others = fixedStart(other.pattern.pattern());
    return own.startsWith(others) || others.startsWith(own);
  }

  private static String fixedStart(String pattern) {
    Matcher start = FIXED_START.matcher(pattern);
    if (pattern.contains("|") || !start.lookingAt()) {
      return "";
    }
    String fixed = start.group(1).replace("\\", "");
    return start.group(2).isEmpty() ? fixed : fixed.substring(0, fixed.length() - 1);
  }

  /** As a message names it. */
  public String describe() {
    return pattern == null
        ? String.join(", ", topics)
        : "the topics that match " + pattern.pattern();
  }
}
