package io.refinery.benchmark.comparison;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A query in {@code benchmarks/nexmark}, as a flow and in Flink SQL. */
record NexmarkQuery(String name, String flow, String sql) {
  private static final Path FOLDER = Path.of("benchmarks/nexmark");
  private static final int LAST = 22;
  private static final String KEY = "-- key: ";

  static List<NexmarkQuery> all() throws IOException {
    List<NexmarkQuery> all = new ArrayList<>();
    for (int number = 0; number <= LAST; number++) {
      String name = "q" + number;
      Path flow = FOLDER.resolve(name + ".yaml");
      if (Files.exists(flow)) {
        all.add(
            new NexmarkQuery(
                name, Files.readString(flow), Files.readString(FOLDER.resolve(name + ".sql"))));
      }
    }
    return all;
  }

  /** The columns by which Flink updates its rows, as the first line of the SQL says, or none. */
  List<String> key() {
    return sql.startsWith(KEY)
        ? List.of(sql.substring(KEY.length(), sql.indexOf('\n')).split(", "))
        : List.of();
  }

  boolean hasWindows() {
    return flow.contains("window: ");
  }

  boolean hasState() {
    return hasWindows() || flow.contains("with: ") || !key().isEmpty();
  }

  /** The flow between other topics, and without its name. */
  String flowBetween(String source, String target) {
    return flow.replace("name: " + name + "\n", "")
        .replace("nexmark.events", source)
        .replace("nexmark.result", target);
  }
}
