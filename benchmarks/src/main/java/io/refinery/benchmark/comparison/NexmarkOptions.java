package io.refinery.benchmark.comparison;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** The options of the part {@code nexmark}. */
final class NexmarkOptions {
  private static final int FEWEST_EVENTS = 10_000;

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "QUERY",
      showDefaultValue = Visibility.NEVER,
      description = "Nexmark: only these queries, such as q1,q5.")
  private List<String> names = List.of();

  @Option(
      names = "--events",
      description =
          "Nexmark: the events of a round. A query without state takes three times as many.")
  int events = 300_000;

  @Option(names = "--query-rounds", description = "Nexmark: the rounds that count, as --rounds.")
  int rounds = 1;

  @Option(
      names = "--warm-up-events",
      description = "Nexmark: the events of the few untimed queries that come first. 0 skips them.")
  int warmUpEvents = 300_000;

  @Option(names = "--partitions", description = "Nexmark: the partitions of the source.")
  int partitions = 1;

  @Option(
      names = "--flink-parallelism",
      split = ",",
      paramLabel = "TASKS",
      description = "Nexmark: Flink runs each query with each of these, and its fastest counts.")
  List<Integer> parallelisms = List.of(1, 2);

  @Option(names = "--profile-queries", description = "Nexmark: the flows are profiled.")
  boolean profiled;

  List<NexmarkQuery> queries() throws IOException {
    return NexmarkQuery.all().stream()
        .filter(query -> names.isEmpty() || names.contains(query.name()))
        .toList();
  }

  int eventsOf(NexmarkQuery query) {
    return query.hasState() ? events : 3 * events;
  }

  /** What is wrong with them, or empty text. */
  String fault() throws IOException {
    List<String> known = NexmarkQuery.all().stream().map(NexmarkQuery::name).toList();
    if (!known.containsAll(names)) {
      return "give queries from " + known;
    } else if (!isSize(events) || (warmUpEvents != 0 && !isSize(warmUpEvents))) {
      return "give from %d to %d events".formatted(FEWEST_EVENTS, AuctionEvents.MOST / 3);
    } else if (rounds < 1 || partitions < 1 || parallelisms.stream().anyMatch(tasks -> tasks < 1)) {
      return "give at least one round, partition and task";
    }
    return "";
  }

  private static boolean isSize(int events) {
    return events >= FEWEST_EVENTS && events <= AuctionEvents.MOST / 3;
  }
}
