package io.refinery.stream.format;

import io.refinery.engine.row.RowSchema;
import io.refinery.stream.version.StreamSource;
import io.refinery.stream.version.StreamTarget;

/** Turns the bytes of a topic's records into rows and back. Making a reader or writer is quick. */
public interface RecordFormats {
  SourceReader reader(StreamSource source);

  /** The writer for one of a target's topics, whose rows have this schema. */
  TargetWriter writer(StreamTarget target, RowSchema rowSchema);
}
