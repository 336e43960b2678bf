package io.refinery.sinks.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.table.Catalog;
import io.refinery.connectors.table.Database;
import io.refinery.connectors.table.TableName;
import io.refinery.contracts.DataFailure;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The sink's own tables, beside its target. Each row is about one partition of one connector. */
final class OwnTables {
  private static final String ABOUT = "id, connector, topic, kafka_partition";

  /** Reads the current row of a result. */
  interface RowReader<T> {
    T read(ResultSet result) throws SQLException;
  }

  private final Database database;

  private final String schema;
  private final String connector;

  OwnTables(Database database, String target, String connector) {
    this.database = database;

    this.connector = connector;
    schema = new Catalog(database).schemaOf(target);
  }

  String bytesType() {
    return database.bytesType();
  }

  /** A digest, since MariaDB would take topics that differ in case for one. */
  String id(TopicPartition partition) {
    return UUID.nameUUIDFromBytes((connector + "/" + partition).getBytes(UTF_8)).toString();
  }

  /** Makes the table if it is missing, commits, and gives its quoted name. */
  String create(String table, String columns) {
    String quoted = database.quote(new TableName(schema, table));
    String definition =
        "create table %s (id char(36) not null, connector text not null, topic text not null, kafka_partition integer not null, %s)%s"
            .formatted(quoted, columns, database.ownTableOptions());
    try {
      if (!exists(table)) {
        database.execute(definition);
      }
      database.commit();
    } catch (DataFailure failure) {
      // Another sink may have made it at that moment.
      database.rollback();
      if (!exists(table)) {
        throw failure;
      }
    }
    return quoted;
  }

  void insert(String table, TopicPartition partition, String columns, @Nullable Object... values) {
    List<@Nullable Object> all = new ArrayList<>();
    Collections.addAll(all, id(partition), connector, partition.topic(), partition.partition());
    Collections.addAll(all, values);
    String places = String.join(", ", Collections.nCopies(all.size(), "?"));
    database.execute(
        "insert into %s (%s, %s) values (%s)".formatted(table, ABOUT, columns, places),
        all.toArray());
  }

  long update(String sql, Object... parameters) {
    return database.execute(sql, parameters);
  }

  <T> List<T> query(String sql, String id, RowReader<T> reader) {
    try (PreparedStatement statement = database.jdbc().prepareStatement(sql)) {
      statement.setString(1, id);
      ResultSet result = statement.executeQuery();
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    } catch (SQLException e) {
      throw database.failure(e);
    }
  }

  private boolean exists(String table) {
    return new Catalog(database).tables(schema).contains(new TableName(schema, table));
  }
}
