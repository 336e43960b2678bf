package io.refinery.stream.operator;

import static java.util.Objects.requireNonNullElse;

import io.refinery.stream.format.RecordFormats;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.record.SourceRecord;
import io.refinery.stream.version.FlowVersion;
import io.refinery.stream.version.StreamSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the records of each of a version's sources, on one thread. */
public final class SourceReaders {
  private final FlowVersion version;
  private final List<Bound> readers;
  private final boolean isOfOneTopic;

  /** By name, then by topic, as a pattern is too slow to try for each record. */
  private final Map<String, Map<String, Bound>> found = new HashMap<>();

  /** A source with its reader. */
  public record Bound(StreamSource source, SourceReader reader) {
    public RecordOrigin originOf(SourceRecord record) {
      return new RecordOrigin(record, source.place(), reader);
    }
  }

  public SourceReaders(FlowVersion version, RecordFormats formats) {
    this.version = version;
    readers =
        version.sources().stream()
            .map(source -> new Bound(source, formats.reader(source)))
            .toList();
    isOfOneTopic = readers.size() == 1 && readers.get(0).source.subscription().topics().size() == 1;
  }

  /** Null if the version has no source for the record: see {@link FlowVersion#sourceOf}. */
  public @Nullable Bound of(SourceRecord record) {
    if (isOfOneTopic && first().source.name().equals(record.source())) {
      return first();
    }
    Map<String, Bound> byTopic = found.computeIfAbsent(record.source(), name -> new HashMap<>());
    Bound known = byTopic.get(record.topic());
    return known != null ? known : byTopic.computeIfAbsent(record.topic(), topic -> find(record));
  }

  /** A row that an operator has made is JSON, and needs a source only for its key. */
  private @Nullable Bound find(SourceRecord record) {
    StreamSource source =
        record.isWindow()
            ? requireNonNullElse(version.source(record.source()), first().source)
            : version.sourceOf(record.source(), record.topic());
    return source == null
        ? null
        : new Bound(source, readers.get(source.place()).reader.on(record.topic()));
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
