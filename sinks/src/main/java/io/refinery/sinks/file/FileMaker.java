package io.refinery.sinks.file;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.avro.AvroTypes;
import io.refinery.connectors.avro.SeriesSchema;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.WriteOptions;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.sinks.Records;
import io.refinery.sinks.RefusedRecord;
import io.refinery.sinks.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Turns records into one file, in two passes where its schema has to come first. */
final class FileMaker {
  private final Settings settings;
  private final Records reader;
  private final WriteOptions options;
  private final SeriesSchema schema;

  FileMaker(Settings settings) {
    this.settings = settings;
    reader = new Records(settings);
    Format format = settings.choice(Sinks.FILE_FORMAT, Format.class);
    // Connect trims settings, so a tab or a space has to be quoted.
    String given = Objects.requireNonNullElse(settings.getString(Sinks.DELIMITER), "");
    String delimiter = Json.parse(given) instanceof String quoted ? quoted : given;
    options =
        new WriteOptions(
            format,
            settings.getBoolean(Sinks.HEADER),
            delimiter.isEmpty() ? WriteOptions.of(format, true).delimiter() : delimiter.charAt(0),
            settings.getString(Sinks.DESCRIPTION));
    schema =
        new SeriesSchema(
            settings.choice(Sinks.ON_NEW_COLUMN, Target.OnNewColumn.class), options.description());
    recall(settings.getString(Sinks.SCHEMA));
  }

  String extension() {
    return settings.getString(Sinks.FILE_FORMAT) + (settings.getBoolean(Sinks.GZIP) ? ".gz" : "");
  }

  /** Goes on from an earlier file's schema, unless there is one already. */
  void recall(@Nullable String earlier) {
    if (earlier != null && schema.current() == null) {
      schema.startFrom(AvroTypes.parser().parse(earlier));
    }
  }

  @Nullable String schema() {
    Schema current = schema.current();
    return current == null ? null : current.toString();
  }

  /** Says whether any row was written. Tombstones are passed over. */
  boolean make(List<SinkRecord> records, Path path, List<RefusedRecord> refused) {
    boolean hasRows = false;
    boolean typed = FileFormats.hasSchema(options.format());
    RowSchema rowSchema = settings.rowSchema(rows(records).limit(1_000).toList());
    if (typed) {
      schema.makeRoomFor(rows(records).iterator(), rowSchema);
    }
    Schema fixed = typed ? schema.current() : null;
    OutputFile file = OutputFile.create(path);
    try (RowSink sink =
        fixed == null
            ? FileFormats.write(file, options, rowSchema)
            : FileFormats.write(file, options.format(), fixed)) {
      for (SinkRecord record : records) {
        if (record.value() != null) {
          String fault = write(record, sink);
          hasRows |= fault == null;
          if (fault != null) {
            refused.add(RefusedRecord.of(record, null, fault));
          }
        }
      }
      if (hasRows) {
        sink.finish();
        sink.commit();
      }
    }
    return hasRows;
  }

  private @Nullable String write(SinkRecord record, RowSink sink) {
    Reading reading = reader.value(record);
    if (reading instanceof Reading.Unreadable unreadable) {
      return unreadable.reason();
    }
    Failure failure = sink.write(schema.withoutIgnored(Records.row((Fields) reading, record)));
    return failure == null ? null : failure.reason();
  }

  private Stream<Row> rows(List<SinkRecord> records) {
    return records.stream()
        .filter(record -> record.value() != null)
        .map(
            record ->
                reader.value(record) instanceof Fields fields ? Records.row(fields, record) : null)
        .filter(Objects::nonNull);
  }
}
