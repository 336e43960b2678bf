package io.refinery.connectors.topic;

import io.refinery.connectors.delimited.DelimitedRecords;
import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireReader;
import io.refinery.connectors.registry.WireSchema;
import io.refinery.connectors.text.TextLine;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.json.ListRecords;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.JsonScanner;
import io.refinery.schemas.SchemaType;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one topic. Bytes of another format are unreadable, with a reason that says
 * what they look like. It may throw {@link UnavailableException}. One reader serves one thread.
 */
public final class ValueReader implements FieldsReader {
  /** The formats that a topic may have. */
  public static final List<Format> FORMATS =
      List.of(Format.JSON, Format.AVRO, Format.PROTOBUF, Format.CSV, Format.TSV, Format.TEXT);

  public static final String FORMATS_IN_WORDS =
      "a topic holds json, avro, protobuf, csv, tsv or text";

  private static final long ASK_AFTER_OUTAGE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Format format;
  private final WireReader wire;
  private final FieldsReader plain;
  private final ListRecords lists;
  private long nextAsk = System.nanoTime();

  public ValueReader(
      SchemaRegistry registry, @Nullable String topic, Format format, ReadOptions options) {
    this.format = format;
    lists = new ListRecords(options.records());
    wire = new WireReader(registry, topic == null ? null : topic + "-value", schemaType(format));
    plain =
        switch (format) {
          case AVRO, PROTOBUF -> wire;
          case CSV, TSV -> new DelimitedRecords(format, options);
          case TEXT -> TextLine::read;
          default -> new JsonRowReader();
        };
  }

  /** The type of the schemas that records of this format may have. */
  public static @Nullable SchemaType schemaType(Format format) {
    return switch (format) {
      case AVRO, PROTOBUF, JSON -> SchemaType.valueOf(format.name());
      default -> null;
    };
  }

  /** Takes the bytes with their schema's id in front, if they have one. */
  @Override
  public Reading read(byte[] bytes) {
    Reading reading = format == Format.JSON ? lists.readList(bytes) : null;
    if (reading != null) {
      return reading;
    } else if (format == Format.JSON) {
      reading =
          WireReader.isFramed(bytes) && (wire.hasJustRead(bytes) || WireReader.isFramedJson(bytes))
              ? wire.read(bytes)
              : plain.read(bytes);
      Reading list =
          reading instanceof Reading.Unreadable && WireReader.isFramedJson(bytes)
              ? lists.readList(WireReader.afterId(bytes))
              : null;
      if (list != null) {
        return list;
      }
    } else if (format == Format.AVRO || format == Format.PROTOBUF || !isOfAnotherFormat(bytes)) {
      reading = plain.read(bytes);
    } else {
      reading =
          new Reading.Unreadable("not " + (format == Format.TEXT ? "text" : "delimited text"));
    }
    return reading instanceof Reading.Unreadable unreadable && bytes.length > 0
        ? new Reading.Unreadable(explain(unreadable.reason(), bytes))
        : lists.atPath(reading);
  }

  /** The rows of a record that was written by hand, as JSON. */
  public Reading rowsOf(Reading written) {
    return lists.atPath(written);
  }

  /** The schema that wrote the bytes, if they name one that the registry has. */
  public @Nullable WireSchema writerOf(byte[] bytes) {
    return WireReader.isFramed(bytes) ? wire.writerOf(bytes) : null;
  }

  /** These would pass for text or cells, and so come out as nonsense. */
  private boolean isOfAnotherFormat(byte[] bytes) {
    return WireReader.isFramed(bytes)
        || (format != Format.TEXT
            && bytes.length > 0
            && bytes[0] == '{'
            && new JsonScanner().scan(bytes) == null);
  }

  private String explain(String reason, byte[] bytes) {
    WireSchema writer = null;
    try {
      writer = System.nanoTime() - nextAsk < 0 ? null : writerOf(bytes);
    } catch (UnavailableException away) {
      // The record is at fault whatever the registry would say, so nothing waits for it.
      nextAsk = System.nanoTime() + ASK_AFTER_OUTAGE_NANOS;
    }
    boolean isOwnKind =
        writer == null
            && WireReader.isFramed(bytes)
            && (format == Format.AVRO || format == Format.PROTOBUF);
    return isOwnKind
        ? reason
        : FormatGuess.of(bytes, writer == null ? null : writer.type()).explain(reason, format);
  }
}
