package io.refinery.service.sink;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.ConnectionReference;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.connection.ConnectionVariables;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.step.Secrets;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import io.refinery.service.connection.ProjectConnections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sink's settings for Kafka Connect. They name secrets, which the worker then looks up. */
public final class SinkSettings {
  /** A worker fills in such a placeholder wherever it stands. */
  static final String PLACEHOLDER = "${";

  private static final int MOST_TABLE_TASKS = 4;

  private final Map<String, String> settings = new HashMap<>();
  private final Sink sink;
  private final Target target;

  private SinkSettings(Sink sink) {
    this.sink = sink;
    target = sink.target();
  }

  /** Throws a {@link DataRefusal} if the connection is not to be had. */
  static Map<String, String> of(Sink sink, int partitions, ProjectConnections connections) {
    SinkSettings made = new SinkSettings(sink);
    if (sink.target().connector() != null) {
      made.forConnector();
    } else {
      made.forRows(connections);
      if (sink.target().table() != null) {
        made.forTable(partitions, connections);
      } else {
        made.forFiles();
      }
    }
    made.settings.put("name", sink.name());
    made.settings.put("topics", sink.name());
    made.settings.put(Sinks.ISOLATION, Sinks.COMMITTED);
    return made.settings;
  }

  private void forConnector() {
    settings.put("key.converter", "org.apache.kafka.connect.storage.StringConverter");
    settings.put("value.converter", "org.apache.kafka.connect.json.JsonConverter");
    settings.put("value.converter.schemas.enable", "false");
    settings.put("value.converter.replace.null.with.default", "false");
    settings.putAll(target.settings());
    settings.put("connector.class", target.name());
  }

  private void forRows(ProjectConnections connections) {
    settings.putAll(Sinks.REQUIRED);
    settings.put(Sinks.VALUE_FORMAT, Sinks.TYPED);
    settings.put(Sinks.ON_NEW_COLUMN, Text.lower(target.onNewColumn().name()));
    settings.put("errors.tolerance", "all");
    settings.put(Sinks.DEAD_LETTERS, sink.refusedTopic());
    putJson(Sinks.COLUMNS, sink.frozen().getColumns());
    putText(Sinks.DESCRIPTION, target.description());
    if (target.roll() != null) {
      settings.put(Sinks.ROLL_MILLIS, String.valueOf(target.roll().toMillis()));
    }
    String name = target.connection();
    ConnectionReference connection =
        name == null ? connections.workspaceReference() : connections.reference(name);
    if (connection == null || connection.access() != Access.WRITE) {
      throw new DataRefusal("there is no connection \"" + name + "\" for writing");
    }
    settings.put(Sinks.CONNECTION_NAME, connection.name());
    String url = connection.url();
    if (url == null) {
      putVariable(Sinks.CONNECTION_URL, ConnectionVariables.variable(connection.name()));
    } else {
      putText(Sinks.CONNECTION_URL, url);
    }
    if (connection.secret() != null) {
      putVariable(Sinks.CONNECTION_SECRET, Secrets.variable(connection.secret()));
    } else if (url != null && ConnectionUrls.usesJdbc(url)) {
      // Given no password at all, PostgreSQL's driver would send one from the worker's .pgpass.
      settings.put(Sinks.CONNECTION_SECRET, "");
    }
  }

  private void forTable(int partitions, ProjectConnections connections) {
    // Iceberg takes one commit at a time, and each task would add files of its own.
    boolean iceberg = connections.isIceberg(requireNonNull(target.connection()));
    settings.put("connector.class", Sinks.TABLE_CONNECTOR);
    settings.put("tasks.max", String.valueOf(iceberg ? 1 : Math.min(partitions, MOST_TABLE_TASKS)));
    settings.put("consumer.override.max.poll.records", "2000");
    settings.put(Sinks.KEY_FORMAT, Sinks.TYPED);
    settings.put(Sinks.MODE, Text.lower(target.mode().name()));
    putText(Sinks.TABLE, target.table());
    putJson(Sinks.KEYS, Json.write(target.keys()));
    if (iceberg) {
      putJson(Sinks.PARTITION_BY, Json.write(target.partitionBy()));
    }
  }

  private void forFiles() {
    WriteOptions options = WriteOptions.ofFolder(target);
    settings.put("connector.class", Sinks.FILE_CONNECTOR);
    settings.put(Sinks.FILE_FORMAT, Text.lower(options.format().name()));
    settings.put(Sinks.HEADER, String.valueOf(options.header()));
    settings.put(Sinks.GZIP, String.valueOf(target.name().matches("(?i).*\\.gz/*")));
    putText(Sinks.FOLDER, target.file());
    putJson(Sinks.DELIMITER, Json.write(String.valueOf(options.delimiter())));
    putJson(Sinks.SCHEMA, sink.frozen().getAvroSchema());
  }

  private void putVariable(String name, String variable) {
    settings.put(name, PLACEHOLDER + "env:" + variable + "}");
  }

  private void putJson(String name, @Nullable String json) {
    if (json != null) {
      settings.put(name, json.replace(PLACEHOLDER, "$\\" + "u007b"));
    }
  }

  private void putText(String name, @Nullable String text) {
    if (text != null && text.contains(PLACEHOLDER)) {
      throw new DataRefusal(
          "its " + name + " holds ${, which Kafka Connect would fill in; remove that");
    } else if (text != null) {
      settings.put(name, text);
    }
  }
}
