package io.refinery.profiles.read;

import io.refinery.connectors.registry.SchemaRegistry;
import io.refinery.connectors.registry.WireReader;
import io.refinery.connectors.topic.ValueReader;
import io.refinery.connectors.typed.TypedRowReader;
import io.refinery.contracts.Sinks;
import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.stored.ProfilePiece;
import io.refinery.contracts.stored.StoredBlob;
import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.profiles.store.Hours;
import io.refinery.profiles.store.StatisticsCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/** The statistics of the records that were read since the last commit. */
public final class PendingStatistics {
  private static final String VERSION_HEADER = "refinery.version";

  private static final Origin UNNUMBERED = new Origin.Numbered(1);

  // These bound the heap, however many topics there are and however their timestamps scatter.
  private static final int MOST_OPEN = 256;
  private static final long MOST_BYTES = 8L << 20;

  /** A change for the store of the topic with this id. */
  record Change(String topicId, SpecificRecord content) {}

  private record Place(String topicId, long hour, int version) {}

  private static final class Tally {
    final Profile profile = StatisticsCodec.empty();
    long rows;
    long unreadable;
    long tombstones;
  }

  private final SchemaRegistry registry;
  private final Map<WatchedTopics.Watch, FieldsReader> readers = new HashMap<>();
  private final Map<Place, Tally> open = new HashMap<>();
  private final List<Change> closed = new ArrayList<>();
  private long bytes;

  public PendingStatistics(SchemaRegistry registry) {
    this.registry = registry;
  }

  /** Counts the record, unless it throws {@link UnavailableException}. */
  void add(WatchedTopics.Watch watch, ConsumerRecord<byte[], byte[]> record) {
    byte[] value = record.value();
    Reading reading = value == null ? null : read(watch, value, record);
    Tally tally =
        tallyOf(new Place(watch.id(), Hours.of(record.timestamp()), version(record.headers())));
    if (reading instanceof Fields fields) {
      fields.rows(UNNUMBERED).forEach(tally.profile::add);
      tally.rows++;
      bytes += record.serializedValueSize();
    } else if (reading == null) {
      tally.tombstones++;
    } else {
      tally.unreadable++;
    }
  }

  boolean isFull() {
    return bytes >= MOST_BYTES;
  }

  /** The changes so far, after which it is empty. */
  List<Change> drain() {
    closeAll();
    List<Change> changes = new ArrayList<>(closed);
    closed.clear();
    bytes = 0;
    return changes;
  }

  private Reading read(WatchedTopics.Watch watch, byte[] value, ConsumerRecord<?, ?> record) {
    if (readers.size() > MOST_OPEN) {
      readers.clear();
    }
    Header id = record.headers().lastHeader(WireReader.VALUE_HEADER);
    return readers
        .computeIfAbsent(watch, first -> readerOf(watch, record.topic()))
        .read(WireReader.framed(value, id == null ? null : id.value()));
  }

  /** Where no flow says that they are text, records are read with the schema that they name. */
  private FieldsReader readerOf(WatchedTopics.Watch watch, String topic) {
    if (watch.format().equals(Sinks.TYPED)) {
      return new TypedRowReader();
    }
    Format format = watch.format().isEmpty() ? null : Format.valueOf(watch.format());
    if (format != null && format != Format.AVRO && format != Format.PROTOBUF) {
      return new ValueReader(
          registry,
          topic,
          format,
          Binder.bind(Documents.parse(watch.options()), ReadOptions.class));
    }
    FieldsReader framed = new WireReader(registry, topic + "-value", null);
    FieldsReader json = new JsonRowReader();
    return bytes -> (WireReader.isFramed(bytes) ? framed : json).read(bytes);
  }

  private static int version(Headers headers) {
    Header header = headers.lastHeader(VERSION_HEADER);
    byte[] digits = header == null ? null : header.value();
    if (digits == null || digits.length > 9) {
      return 0;
    }
    int version = 0;
    for (byte digit : digits) {
      if (digit < '0' || digit > '9') {
        return 0;
      }
      version = 10 * version + digit - '0';
    }
    return version;
  }

  private Tally tallyOf(Place place) {
    if (open.size() == MOST_OPEN && !open.containsKey(place)) {
      closeAll();
    }
    return open.computeIfAbsent(place, unused -> new Tally());
  }

  private void closeAll() {
    open.forEach(
        (place, tally) -> {
          StoredBlob blob =
              StatisticsCodec.slice(
                  tally.profile, slice -> closed.add(new Change(place.topicId, slice)));
          bytes += blob.getSize();
          closed.add(
              new Change(
                  place.topicId,
                  new ProfilePiece(
                      place.hour,
                      place.version,
                      tally.rows,
                      tally.unreadable,
                      tally.tombstones,
                      blob)));
        });
    open.clear();
  }
}
