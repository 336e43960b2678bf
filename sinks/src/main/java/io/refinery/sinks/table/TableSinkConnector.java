package io.refinery.sinks.table;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Type.LONG;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;
import static org.apache.kafka.common.config.ConfigDef.ValidString.in;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.TableConnection;
import io.refinery.connectors.iceberg.IcebergConnection;
import io.refinery.connectors.table.TableTarget;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.value.Json;
import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.Destination;
import io.refinery.sinks.ResumingTask;
import io.refinery.sinks.RowSinkConnector;
import io.refinery.sinks.Settings;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Writes topics to a table of PostgreSQL, MariaDB or Iceberg, exactly once. */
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
              "How the keys of tombstones are written.")
          .define(
              Sinks.PARTITION_BY,
              STRING,
              "",
              HIGH,
              "A new Iceberg table's partitions, with commas between them or as a JSON list.")
          .define(
              Sinks.ROLL_MILLIS,
              LONG,
              10_000L,
              atLeast(0),
              HIGH,
              "How long a record may wait for others before they are committed to Iceberg.")
          .define(
              Sinks.ROLL_BYTES,
              LONG,
              64L << 20,
              atLeast(1),
              HIGH,
              "How much memory a task's waiting records may take before they are committed to Iceberg.");

  static TableTarget target(Settings settings) {
    TableTarget target =
        new TableTarget(
            settings.getString(Sinks.TABLE),
            settings.choice(Sinks.MODE, Target.Mode.class),
            list(settings.getString(Sinks.KEYS)),
            settings.choice(Sinks.ON_NEW_COLUMN, Target.OnNewColumn.class),
            settings.getString(Sinks.DESCRIPTION),
            list(settings.getString(Sinks.PARTITION_BY)));
    if (target.mode() != Target.Mode.INSERT && target.keys().isEmpty()) {
      throw new DataRefusal("this mode finds rows by their keys; set " + Sinks.KEYS);
    }
    return target;
  }

  /** A comma in brackets belongs to its item, as in {@code bucket(16, id)}. */
  private static List<String> list(String setting) {
    if (Json.parse(setting) instanceof List<?> names) {
      return names.stream().map(String::valueOf).toList();
    }
    return Arrays.stream(setting.split(",(?![^(]*\\))"))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** Made by the worker. */
  public static final class TableTask extends ResumingTask {
    @Override
    protected Destination connect(Map<String, String> given, DeadLetterSender refusals) {
      String name = Objects.requireNonNull(given.get("name"));
      Settings settings = new Settings(DEFINITION, given);
      TableConnection connection = settings.connection(TableConnection.class, "a database");
      return connection instanceof IcebergConnection iceberg
          ? new IcebergDestination(name, iceberg, settings, refusals, InstantSource.system())
          : new TableDestination(name, settings, refusals);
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
