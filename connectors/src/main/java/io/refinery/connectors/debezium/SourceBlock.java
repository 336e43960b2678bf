package io.refinery.connectors.debezium;

import io.refinery.engine.row.LogPosition;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code source} of an event, whose fields differ from one database to the next. */
final class SourceBlock {
  private static final Pattern BINLOG = Pattern.compile("\\.(\\d{1,9})$");
  private static final Set<String> OF_THE_LOG = Set.of("null", "false", "incremental");

  private SourceBlock() {}

  static LogPosition positionIn(Map<?, ?> source) {
    int table =
        source.get("table") == null
            ? 0
            : Objects.hash(source.get("db"), source.get("schema"), source.get("table")) | 1;
    long log = log(source);
    // A snapshot's time is when it read the table, which is after changes that it does not show.
    return new LogPosition(
        table, log > 0 && isSnapshot(source) ? 0 : number(source.get("ts_ms")), log);
  }

  /** An incremental snapshot's rows take their places among the changes. */
  private static boolean isSnapshot(Map<?, ?> source) {
    return !OF_THE_LOG.contains(String.valueOf(source.get("snapshot")));
  }

  /** PostgreSQL's sequence number, or the file and position of MySQL and MariaDB. */
  private static long log(Map<?, ?> source) {
    Matcher file = source.get("file") instanceof String name ? BINLOG.matcher(name) : null;
    return file != null && file.find()
        ? (Long.parseLong(file.group(1)) << Integer.SIZE) + number(source.get("pos"))
        : number(source.get("lsn"));
  }

  private static long number(@Nullable Object value) {
    return value instanceof Long whole ? whole : 0;
  }
}
