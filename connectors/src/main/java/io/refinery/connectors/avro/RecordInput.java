package io.refinery.connectors.avro;

import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A file that gives records of one schema, in Avro's binary form. */
public interface RecordInput {
  /** The format's name, for messages. */
  String format();

  Schema schema();

  /** What the user should hear of the file. */
  List<String> notes();

  Pass open() throws IOException;

  /** One pass through the records. An exception other than a refusal means a damaged file. */
  interface Pass {
    /** The next record, or null at the end. */
    byte @Nullable [] next() throws IOException;

    /** Why the record that {@link #next} has just given is of no use, if it is not. */
    default @Nullable String fault() {
      return null;
    }
  }
}
