package io.refinery.sinks.table;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;
import static org.apache.kafka.common.config.ConfigDef.ValidString.in;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.table.DatabaseUnavailableException;
import io.refinery.contracts.Sinks;
import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.Destination;
import io.refinery.sinks.ResumingTask;
import io.refinery.sinks.RowSinkConnector;
import io.refinery.sinks.Settings;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Writes topics to a table of PostgreSQL or MariaDB, exactly once. */
public final class TableSinkConnector extends RowSinkConnector {
  static final ConfigDef DEFINITION =
      Settings.shared()
          .define(Sinks.TABLE, STRING, NO_DEFAULT_VALUE, HIGH, "The table, as name or schema.name.")
          .define(
              Sinks.MODE,
              STRING,
              "insert",
              in("insert", "update", "upsert"),
              HIGH,
              "How rows go into the table.")
          .define(
              Sinks.KEYS,
              STRING,
              "",
              HIGH,
              "The key columns, with commas between them or as a JSON list.")
          .define(
              Sinks.KEY_FORMAT,
              STRING,
              "string",
              in("string", "json", "avro", Sinks.TYPED),
              HIGH,
              "How the keys of tombstones are written.");

  /** Made by the worker. */
  public static final class TableTask extends ResumingTask {
    @Override
    protected Destination connect(Map<String, String> given, DeadLetterSender refusals) {
      String name = Objects.requireNonNull(given.get("name"));
      return new TableDestination(name, new Settings(DEFINITION, given), refusals);
    }

    @Override
    protected boolean isOutage(DataFailure failure) {
      return failure instanceof DatabaseUnavailableException;
    }
  }

  @Override
  public Class<? extends Task> taskClass() {
    return TableTask.class;
  }

  @Override
  public ConfigDef config() {
    return DEFINITION;
  }
}
