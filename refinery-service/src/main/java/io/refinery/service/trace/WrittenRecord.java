package io.refinery.service.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.Sinks;
import io.refinery.stream.operator.OutputWriter;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record that a flow has written, to a target or to its rejects. */
record WrittenRecord(SourceRecord record) {
  /** Null for a record of release 0.1, or of another producer. */
  @Nullable Position origin() {
    return Position.parse(header(Sinks.ORIGIN));
  }

  /** 0 for a record of another producer. */
  int version() {
    String text = header(OutputWriter.VERSION);
    return text != null && text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  }

  @Nullable String header(String name) {
    byte[] value = Header.last(record.headers(), name);
    return value == null ? null : new String(value, UTF_8);
  }
}
