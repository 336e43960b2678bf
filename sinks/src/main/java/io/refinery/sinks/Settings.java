package io.refinery.sinks;

import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Type.PASSWORD;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;
import static org.apache.kafka.common.config.ConfigDef.ValidString.in;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connection;
import io.refinery.connectors.connection.ConnectionUrls;
import io.refinery.connectors.typed.ColumnList;
import io.refinery.contracts.Sinks;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** A sink's settings, and those that both sinks have. */
public final class Settings extends AbstractConfig {
  /** Config providers are the worker's to apply, so none is looked for here. */
  public Settings(ConfigDef definition, Map<String, String> given) {
    super(definition, withoutProviders(given), false);
  }

  public static ConfigDef shared() {
    return new ConfigDef()
        .define(
            Sinks.CONNECTION_URL,
            PASSWORD,
            ConfigDef.NO_DEFAULT_VALUE,
            HIGH,
            "A jdbc:, iceberg:, file: or s3: URL.")
        .define(
            Sinks.CONNECTION_SECRET,
            PASSWORD,
            null,
            HIGH,
            "The password or secret key, unless the URL holds it.")
        .define(Sinks.CONNECTION_NAME, STRING, "sink", LOW, "What messages call the connection.")
        .define(
            Sinks.VALUE_FORMAT,
            STRING,
            "json",
            in("json", "avro", Sinks.TYPED),
            HIGH,
            "How the topic's values are written.")
        .define(Sinks.REGISTRY_URL, PASSWORD, null, HIGH, "The schema registry, for Avro.")
        .define(
            Sinks.COLUMNS,
            STRING,
            null,
            LOW,
            "The columns that are known beforehand, as a JSON list of {name, type, description}.")
        .define(
            Sinks.ON_NEW_COLUMN,
            STRING,
            "add",
            in("add", "ignore", "reject"),
            LOW,
            "What becomes of a column that the table or the files' schema lacks.")
        .define(Sinks.DESCRIPTION, STRING, null, LOW, "What a new table or file holds.");
  }

  public <T extends Enum<T>> T choice(String name, Class<T> kind) {
    return Enum.valueOf(kind, Text.upper(getString(name)));
  }

  /** The connection, which has to be of this kind. The last part says that in words. */
  public <T extends Connection> T connection(Class<T> kind, String wanted) {
    String url = requireNonNull(secret(Sinks.CONNECTION_URL));
    Connection connection =
        ConnectionUrls.connect(
            getString(Sinks.CONNECTION_NAME), Access.WRITE, url, secret(Sinks.CONNECTION_SECRET));
    if (!kind.isInstance(connection)) {
      throw new DataRefusal(
          "this sink writes to " + wanted + ", not to " + connection.description());
    }
    return kind.cast(connection);
  }

  /** A worker leaves a placeholder as it is if it cannot fill it. */
  @Nullable String secret(String name) {
    String value = getPassword(name) == null ? null : getPassword(name).value();
    if (value != null && value.matches("\\$\\{env:\\w+}")) {
      throw new DataRefusal(
          "the worker has nothing for "
              + value
              + "; give it that variable, and the config provider env");
    }
    return value;
  }

  /** What is known of the columns: what the settings say, or else the rows' Avro schemas. */
  public RowSchema rowSchema(List<Row> rows) {
    String columns = getString(Sinks.COLUMNS);
    if (columns != null) {
      return ColumnList.read(columns);
    }
    return AvroTypes.writersOf(rows).isEmpty()
        ? RowSchema.UNKNOWN
        : AvroTypes.rowSchema(AvroTypes.writersOf(rows)).opened();
  }

  private static Map<String, String> withoutProviders(Map<String, String> given) {
    Map<String, String> plain = new HashMap<>(given);
    plain.remove(CONFIG_PROVIDERS_CONFIG);
    return plain;
  }
}
