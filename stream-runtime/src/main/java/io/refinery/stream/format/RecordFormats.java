package io.refinery.stream.format;

import io.refinery.engine.row.RowSchema;
import io.refinery.stream.version.FlowVersion;

/** Turns the bytes of a topic's records into rows and back. Making a reader or writer is quick. */
public interface RecordFormats {
  SourceReader reader(FlowVersion version);

  /** The writer for the target at this place in the flow, whose rows have this heading. */
  TargetWriter writer(FlowVersion version, int target, RowSchema rowSchema);
}
