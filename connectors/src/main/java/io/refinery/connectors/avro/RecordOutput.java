package io.refinery.connectors.avro;

import io.refinery.engine.value.ByteSink;
import java.io.IOException;

/** A file that takes records of one schema, in Avro's binary form. */
public interface RecordOutput {
  void append(ByteSink record) throws IOException;

  void finish() throws IOException;
}
