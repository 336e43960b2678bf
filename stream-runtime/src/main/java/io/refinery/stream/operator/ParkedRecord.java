package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.ReplayContext;
import io.refinery.stream.record.SourceRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record of a row that an operator holds. A join reads one for each pair, at a fraction of what
 * Avro would cost.
 *
 * @param isCounted whether its source counts the record as out for this row alone
 * @param type the name of the record's type, if it has one
 */
record ParkedRecord(SourceRecord record, boolean isCounted, @Nullable String type) {
  private static final int FORMAT_VERSION = 2;
  private static final int ABSENT = -1;

  /** Leaves out the record's way so far. */
  void write(ByteSink out) {
    out.put(FORMAT_VERSION).put(isCounted ? 1 : 0);
    write(record.source(), out);
    write(record.topic(), out);
    out.putNumber(record.partition())
        .putNumber(record.offset())
        .putNumber(record.row())
        .putNumber(record.timestamp());
    write(record.key(), out);
    write(record.value(), out);
    out.putNumber(record.headers().size());
    for (Header header : record.headers()) {
      write(header.key(), out);
      write(header.value(), out);
    }
    write(type, out);
  }

  static ParkedRecord read(ByteSource in) {
    int version = in.next();
    if (version != FORMAT_VERSION) {
      throw new IllegalArgumentException("another release parked this row, in format " + version);
    }
    boolean isCounted = in.next() == 1;
    SourceRecord record =
        new SourceRecord(
            requireNonNull(text(in)),
            requireNonNull(text(in)),
            in.count(),
            in.number(),
            in.number(),
            in.number(),
            bytes(in),
            bytes(in),
            headers(in),
            0,
            ReplayContext.NONE);
    return new ParkedRecord(record, isCounted, text(in));
  }

  private static void write(@Nullable String text, ByteSink out) {
    write(text == null ? null : text.getBytes(UTF_8), out);
  }

  private static void write(byte @Nullable [] bytes, ByteSink out) {
    if (bytes == null) {
      out.putNumber(ABSENT);
    } else {
      out.putBlock(bytes);
    }
  }

  private static List<Header> headers(ByteSource in) {
    List<Header> headers = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      headers.add(new Header(requireNonNull(text(in)), bytes(in)));
    }
    return headers;
  }

  private static @Nullable String text(ByteSource in) {
    byte[] bytes = bytes(in);
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  private static byte @Nullable [] bytes(ByteSource in) {
    int length = in.count();
    return length == ABSENT ? null : in.bytes(length);
  }
}
