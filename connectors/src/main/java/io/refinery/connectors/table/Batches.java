package io.refinery.connectors.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.refinery.connectors.table.RowLayout.Bound;
import io.refinery.contracts.flow.Target.Mode;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.value.Values;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends changes in batches, and singles out those that the database refuses. */
final class Batches {
  private static final int MOST_ROWS = 2_000;

  private final Database database;
  private final TableTarget target;
  private final long largestRow;
  // Halves after a refusal and doubles after a success, so it follows how dense bad rows are.
  private int window = MOST_ROWS;

  Batches(Database database, TableTarget target) {
    this.database = database;
    this.target = target;
    largestRow = Long.parseLong(database.ask(Dialect.Question.LARGEST_ROW).get(0));
  }

  /** Each batch is under a savepoint, so that a refusal undoes no more than that batch. */
  void send(List<Bound> changes, List<RefusedChange> refused) throws SQLException {
    Savepoint savepoint = null;
    for (int from = 0; from < changes.size(); ) {
      List<Bound> batch = changes.subList(from, end(changes, from));
      savepoint = savepoint == null ? database.jdbc().setSavepoint() : savepoint;
      try {
        for (Bound missed : apply(batch)) {
          refused.add(
              refusal(
                  missed,
                  "no row of the table has the key "
                      + keyOf(missed)
                      + "; mode: upsert would add it"));
        }
        database.jdbc().releaseSavepoint(savepoint);
        savepoint = null;
        from += batch.size();
        window = Math.min(MOST_ROWS, window * 2);
      } catch (SQLException error) {
        if (database.faultOf(error) != Dialect.Fault.ROW) {
          throw error;
        }
        database.jdbc().rollback(savepoint);
        window = Math.max(1, batch.size() / 2);
        if (batch.size() == 1) {
          refused.add(
              refusal(changes.get(from++), "the database refused it: " + database.explain(error)));
        }
      }
    }
    if (savepoint != null) {
      database.jdbc().releaseSavepoint(savepoint);
    }
  }

  /** A server hangs up on a row that is too large, which would look like an outage. */
  boolean isTooLarge(Bound change) {
    return mostBytes(change) > largestRow
        && change.values().stream()
                .mapToLong(
                    v ->
                        v instanceof String text
                            ? text.getBytes(UTF_8).length
                            : ColumnCoercion.length(v))
                .sum()
            > largestRow;
  }

  private static long mostBytes(Bound change) {
    long bytes = 0;
    for (Object value : change.values()) {
      bytes += 3 * ColumnCoercion.length(value) + Long.BYTES;
    }
    return bytes;
  }

  private int end(List<Bound> changes, int from) {
    int end = from + 1;
    long bytes = mostBytes(changes.get(from));
    for (; end < Math.min(changes.size(), from + window); end++) {
      bytes += mostBytes(changes.get(end));
      if (bytes > largestRow) {
        break;
      }
    }
    return end;
  }

  /** Makes the changes in their order, and gives the updates that found no row. */
  private List<Bound> apply(List<Bound> batch) throws SQLException {
    List<Bound> missed = new ArrayList<>();
    int from = 0;
    for (int to = 1; to <= batch.size(); to++) {
      Bound first = batch.get(from);
      if (to == batch.size()
          || batch.get(to).deletes() != first.deletes()
          || !batch.get(to).statements().equals(first.statements())) {
        missed.addAll(applyAlike(batch.subList(from, to)));
        from = to;
      }
    }
    return missed;
  }

  private List<Bound> applyAlike(List<Bound> changes) throws SQLException {
    RowLayout.Statements sql = changes.get(0).statements();
    if (changes.get(0).deletes() || !target.findsByKey()) {
      execute(changes.get(0).deletes() ? sql.delete() : sql.insert(), changes);
      return List.of();
    }
    List<Bound> missed = execute(sql.update(), changes);
    if (target.mode() == Mode.UPDATE) {
      return missed;
    }
    // Not the databases' own upserts: MariaDB's replaces a row that shares any unique column.
    Set<List<@Nullable Object>> added = new HashSet<>();
    Map<Boolean, List<Bound>> byNew =
        missed.stream().collect(Collectors.partitioningBy(change -> added.add(change.key())));
    execute(sql.insert(), byNew.getOrDefault(true, List.of()));
    return execute(sql.update(), byNew.getOrDefault(false, List.of()));
  }

  /** Gives the changes that matched no row. */
  private List<Bound> execute(String sql, List<Bound> changes) throws SQLException {
    if (changes.isEmpty()) {
      return changes;
    }
    try (PreparedStatement statement = database.jdbc().prepareStatement(sql)) {
      for (Bound change : changes) {
        for (int i = 0; i < change.values().size(); i++) {
          database.dialect().bind(statement, i + 1, change.values().get(i));
        }
        statement.addBatch();
      }
      int[] counts = statement.executeBatch();
      return IntStream.range(0, counts.length)
          .filter(i -> counts[i] == 0)
          .mapToObj(changes::get)
          .toList();
    }
  }

  private static String keyOf(Bound change) {
    return change.key().stream().map(Values::quote).collect(joining(", "));
  }

  static RefusedChange refusal(Bound change, String reason) {
    return new RefusedChange(change.index(), new Reject(Reject.TARGET, null, reason));
  }
}
