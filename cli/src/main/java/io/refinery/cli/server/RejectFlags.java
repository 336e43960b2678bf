package io.refinery.cli.server;

import io.refinery.cli.terminal.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose among a flow's rejects. */
final class RejectFlags {
  @Option(names = "--step", paramLabel = "ID", description = "Only the rejects of this step.")
  private @Nullable String step;

  @Option(names = "--source", paramLabel = "NAME", description = "Only those of this source.")
  private @Nullable String source;

  @Option(names = "--column", paramLabel = "NAME", description = "Only those of this column.")
  private @Nullable String column;

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Only those whose reason holds this text.")
  private @Nullable String reason;

  @Option(
      names = "--value",
      paramLabel = "TEXT",
      description = "Only those with this value in their column. May be repeated.")
  private List<String> values = new ArrayList<>();

  @Option(
      names = "--origin",
      paramLabel = "TOPIC/PARTITION/OFFSET",
      description = "Only this record. May be repeated.")
  private List<String> origins = new ArrayList<>();

  /** The choice as a URL's query, which is empty if all are meant. */
  String query() {
    return Stream.of(
            pairs("step", Stream.ofNullable(step)),
            pairs("source", Stream.ofNullable(source)),
            pairs("column", Stream.ofNullable(column)),
            pairs("reason", Stream.ofNullable(reason)),
            pairs("value", values.stream()),
            pairs("origin", origins.stream()))
        .flatMap(pairs -> pairs)
        .collect(Collectors.joining("&"));
  }

  /** The query for something that is hard to undo, and so is done to all only if that is said. */
  String deliberateQuery(boolean all) {
    if (all != query().isEmpty()) {
      throw CommandFailure.refused(
          "either choose rejects with --step, --source, --column, --reason, --value or --origin, or give --all");
    }
    return all ? "all=true" : query();
  }

  private static Stream<String> pairs(String name, Stream<String> given) {
    return given.map(value -> name + "=" + ServerClient.encode(value));
  }
}
