package io.refinery.stream.version;

import com.google.re2j.Pattern;
import io.refinery.contracts.Topics;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The topics that a source reads: those that it names, or those that its pattern matches.
 *
 * @param written the flow's own targets, which no pattern matches
 */
public record Subscription(List<String> topics, @Nullable Pattern pattern, Set<String> written) {
  public static Subscription of(String... topics) {
    return new Subscription(List.of(topics), null, Set.of());
  }

  public static Subscription matching(String pattern, Collection<String> written) {
    return new Subscription(List.of(), Pattern.compile(pattern), Set.copyOf(written));
  }

  public boolean includes(String topic) {
    return pattern == null
        ? topics.contains(topic)
        : !Topics.isInternal(topic) && !written.contains(topic) && pattern.matches(topic);
  }

  /** The named topics, or else those of the existing ones that match, in a fixed order. */
  public List<String> among(Supplier<? extends Collection<String>> existing) {
    return pattern == null
        ? topics
        : existing.get().stream().filter(this::includes).sorted().toList();
  }

  /** As a message names it. */
  public String describe() {
    return pattern == null
        ? String.join(", ", topics)
        : "the topics that match " + pattern.pattern();
  }
}
