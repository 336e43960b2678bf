package io.refinery.stream.kafka.ledger;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each partition of a ledger ended at some moment, and the id of the ledger's topic. */
public record LedgerMark(String topicId, List<Long> ends) {
  public static final LedgerMark EMPTY = new LedgerMark("none", List.of());

  private static final Pattern END = Pattern.compile("\\d{1,18}");

  /** Reads what {@link #text} wrote, or gives null. */
  public static @Nullable LedgerMark parse(String text) {
    List<String> parts = List.of(text.split("\\.", -1));
    List<String> ends = parts.subList(1, parts.size());
    return ends.stream().allMatch(END.asMatchPredicate())
        ? new LedgerMark(parts.get(0), ends.stream().map(Long::valueOf).toList())
        : null;
  }

  public String text() {
    return Stream.concat(Stream.of(topicId), ends.stream().map(String::valueOf))
        .collect(Collectors.joining("."));
  }

  /** Where a partition ended. A ledger that was made later had nothing then. */
  long endOf(String ledgerId, int partition) {
    return topicId.equals(ledgerId) && partition < ends.size() ? ends.get(partition) : 0;
  }
}
