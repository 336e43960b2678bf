package io.refinery.stream.operator;

import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the records of each of a version's sources, on one thread. */
public final class SourceReaders {
  private final FlowVersion version;
  private final List<Bound> readers;

  /** A source with its reader. */
  public record Bound(StreamSource source, SourceReader reader) {
    public RecordOrigin originOf(SourceRecord record) {
      return new RecordOrigin(record, reader);
    }
  }

  public SourceReaders(FlowVersion version, RecordFormats formats) {
    this.version = version;
    readers =
        version.sources().stream()
            .map(source -> new Bound(source, formats.reader(source)))
            .toList();
  }

  /** Null if the version has no source for the record: see {@link FlowVersion#sourceOf}. */
  public @Nullable Bound of(SourceRecord record) {
    StreamSource source = version.sourceOf(record.source(), record.topic());
    return source == null ? null : readers.get(source.place());
  }

  public Bound first() {
    return readers.get(0);
  }

  /** Why a record that has no source here cannot be run. */
  public static String lackOf(SourceRecord record) {
    return "the flow no longer has the source \"%s\", nor another for the topic %s; bring it back, or discard the record"
        .formatted(record.source(), record.topic());
  }
}
