package io.refinery.sinks.file;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.LONG;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;
import static org.apache.kafka.common.config.ConfigDef.ValidString.in;

import io.refinery.connectors.connection.FileConnection;
import io.refinery.connectors.store.FileStore;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Sinks;
import io.refinery.sinks.DeadLetterSender;
import io.refinery.sinks.Destination;
import io.refinery.sinks.ResumingTask;
import io.refinery.sinks.RowSinkConnector;
import io.refinery.sinks.Settings;
import java.time.InstantSource;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Writes topics as whole files in a folder or a bucket, exactly once. */
public final class FileSinkConnector extends RowSinkConnector {
  static final ConfigDef DEFINITION =
      Settings.shared()
          .define(Sinks.FOLDER, STRING, "", HIGH, "The files' folder, within the connection.")
          .define(
              Sinks.FILE_FORMAT,
              STRING,
              "jsonl",
              in("csv", "tsv", "json", "jsonl", "avro", "parquet"),
              HIGH,
              "The files' format.")
          .define(Sinks.HEADER, BOOLEAN, true, LOW, "Whether a delimited file starts with names.")
          .define(
              Sinks.DELIMITER, STRING, null, LOW, "The sign between cells, bare or as JSON text.")
          .define(Sinks.GZIP, BOOLEAN, false, LOW, "Whether files are packed with gzip.")
          .define(
              Sinks.SCHEMA,
              STRING,
              null,
              LOW,
              "The Avro schema that Avro and Parquet files start from.")
          .define(
              Sinks.ROLL_MILLIS,
              LONG,
              10_000L,
              atLeast(0),
              HIGH,
              "How long a record may wait for others before its file is published.")
          .define(
              Sinks.ROLL_BYTES,
              LONG,
              64L << 20,
              atLeast(1),
              HIGH,
              "How much memory a task's waiting records may take before a file is published.");

  /** Made by the worker. */
  public static final class FileTask extends ResumingTask {
    @Override
    protected Destination connect(Map<String, String> given, DeadLetterSender refusals) {
      Settings settings = new Settings(DEFINITION, given);
      FileStore store = settings.connection(FileConnection.class, "a folder or a bucket").store();
      return new FileDestination(store, settings, refusals, InstantSource.system());
    }

    /** What trying again cannot mend, a store calls a refusal. */
    @Override
    protected boolean isOutage(DataFailure failure) {
      return true;
    }
  }

  @Override
  public Class<? extends Task> taskClass() {
    return FileTask.class;
  }

  @Override
  public ConfigDef config() {
    return DEFINITION;
  }
}
