package io.refinery.stream.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.UnavailableException;
import io.refinery.engine.row.Origin;
import io.refinery.engine.value.Failure;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.Provenance;
import io.refinery.stream.record.SourceRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What expressions see of a source record beside its value. */
public final class RecordOrigin implements Origin {
  private final SourceRecord record;
  private final int source;
  private final SourceReader reader;
  private @Nullable Failure keyFault;
  private @Nullable UnavailableException outage;
  private @Nullable Object decodedKey;

  RecordOrigin(SourceRecord record, int source, SourceReader reader) {
    this.source = source;
    this.reader = reader;
    this.record = asSeen(record, reader);
  }

  /** The record with the headers that the flow and its targets see. */
  @SuppressWarnings("ReferenceEquality") // Nearly every reader gives back the very same list.
  static SourceRecord asSeen(SourceRecord record, SourceReader reader) {
    List<Header> headers =
        record.isWindow() ? record.headers() : reader.headers(record.value(), record.headers());
    return headers == record.headers() ? record : record.with(record.key(), headers);
  }

  @Override
  public int source() {
    return source;
  }

  @Override
  public long row() {
    return record.isWindow() ? record.offset() : record.row();
  }

  /** A step would take any trouble for a fault of its row, so it is kept for {@link #keyFault}. */
  @Override
  public @Nullable Object key() {
    try {
      Object key = record.key() == null ? null : reader.key(record.key(), record.headers());
      if (!(key instanceof Failure failure)) {
        return key;
      }
      keyFault = failure;
    } catch (UnavailableException away) {
      outage = away;
    }
    return null;
  }

  @Override
  public @Nullable Object decodedKey() {
    try {
      if (decodedKey == null && record.key() != null) {
        decodedKey = reader.decodeKey(record.key(), record.headers());
      }
    } catch (UnavailableException away) {
      outage = away;
    }
    return decodedKey;
  }

  @Override
  public List<HeaderText> headerTexts() {
    return record.headers().isEmpty() ? List.of() : asText(record.headers());
  }

  public static List<HeaderText> asText(List<Header> headers) {
    return headers.stream()
        .map(
            header ->
                new HeaderText(
                    header.key(), header.value() == null ? "" : new String(header.value(), UTF_8)))
        .toList();
  }

  @Override
  public @Nullable Position position() {
    if (!record.isWindow()) {
      return new Position(record.topic(), record.partition(), record.offset());
    }
    Provenance provenance = Provenance.of(record);
    return provenance == null ? null : provenance.position();
  }

  @Override
  public @Nullable Instant time() {
    return record.timestamp() < 0 ? null : Instant.ofEpochMilli(record.timestamp());
  }

  @Override
  public @Nullable String header(String name) {
    byte[] last = Header.last(record.headers(), name);
    return last == null ? null : new String(last, UTF_8);
  }

  /** Why a key that the flow asked for could not be read. Throws if that was an outage. */
  public @Nullable Failure keyFault() {
    if (outage != null) {
      throw outage;
    }
    return keyFault;
  }
}
