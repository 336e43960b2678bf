package io.refinery.contracts;

import java.util.Map;

/**
 * What the service and the Kafka Connect plugin agree on. docs/operations/connect.md explains each
 * setting.
 */
public final class Sinks {
  public static final String PACKAGE = "io.refinery.sinks.";
  public static final String TABLE_CONNECTOR = PACKAGE + "table.TableSinkConnector";
  public static final String FILE_CONNECTOR = PACKAGE + "file.FileSinkConnector";

  public static final String DEAD_LETTERS = "errors.deadletterqueue.topic.name";
  public static final String ISOLATION = "consumer.override.isolation.level";
  public static final String COMMITTED = "read_committed";
  private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";

  /** Other converters put a default in place of a null, or a double in place of a decimal. */
  public static final Map<String, String> REQUIRED =
      Map.of(
          "key.converter",
          BYTES,
          "value.converter",
          BYTES,
          "header.converter",
          BYTES,
          ISOLATION,
          COMMITTED);

  public static final String VALUE_FORMAT = "input.format";
  public static final String KEY_FORMAT = "input.key.format";
  public static final String REGISTRY_URL = "registry.url";
  public static final String COLUMNS = "columns";
  public static final String ON_NEW_COLUMN = "on.new.column";
  public static final String DESCRIPTION = "description";

  /** The format in which flows write to their sinks. */
  public static final String TYPED = "refinery";

  public static final String CONNECTION_NAME = "connection.name";
  public static final String CONNECTION_URL = "connection.url";
  public static final String CONNECTION_SECRET = "connection.secret";

  public static final String TABLE = "table";
  public static final String MODE = "mode";
  public static final String KEYS = "keys";
  public static final String PARTITION_BY = "partition.by";

  public static final String FOLDER = "folder";
  public static final String FILE_FORMAT = "file.format";
  public static final String HEADER = "file.header";
  public static final String DELIMITER = "file.delimiter";
  public static final String GZIP = "file.gzip";
  public static final String SCHEMA = "file.schema";
  public static final String ROLL_BYTES = "roll.bytes";
  public static final String ROLL_MILLIS = "roll.ms";

  /**
   * Headers of a flow's record for a sink: its source record, and that record's place in the
   * ledger.
   */
  public static final String ORIGIN = "refinery.origin";

  public static final String TRACE = "refinery.trace";

  /** The header of a record without key or value, by which a flow has a table emptied. */
  public static final String TRUNCATE = "refinery.truncate";

  /** Headers that a refused record gains. The first is its own topic, partition and offset. */
  public static final String REFUSED_AT = "refinery.refused-at";

  public static final String COLUMN = "refinery.column";
  public static final String REASON = "refinery.reason";

  /** A sink commits its offsets with one of these as metadata; a reason follows the second. */
  public static final String WRITING = "writing";

  public static final String WAITING = "waiting: ";

  private Sinks() {}
}
