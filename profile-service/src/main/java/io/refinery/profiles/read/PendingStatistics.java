package io.refinery.profiles.read;

import static java.util.Objects.requireNonNullElseGet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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
import io.refinery.engine.profile.ProfileSeries;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Reading;
import io.refinery.profiles.store.Hours;
import io.refinery.profiles.store.StatisticsCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The statistics of the records that were read since the last commit. */
public final class PendingStatistics {
  private static final String VERSION_HEADER = "refinery.version";

  // These bound the heap, however many topics there are and however their timestamps scatter.
  private static final int MOST_OPEN = 256;
  private static final long MOST_BYTES = 32L << 20;
  private static final long SERIES_BYTES = 16L << 20;

  /** Well within any retention, so that what a series knows of is still in its bucket. */
  private static final Duration SERIES_KEPT = Duration.ofSeconds(30);

  /** A change for the store of the topic with this id. */
  record Change(String topicId, SpecificRecord content) {}

  private record Place(String topicId, long hour, int version) {}

  private static final class Tally {
    final Place place;
    final Profile profile = StatisticsCodec.empty();
    long rows;
    long unreadable;
    long tombstones;

    Tally(Place place) {
      this.place = place;
    }
  }

  private final SchemaRegistry registry;
  private final Map<WatchedTopics.Watch, FieldsReader> readers = new HashMap<>();
  private final Map<Place, Tally> open = new HashMap<>();
  private final List<Change> closed = new ArrayList<>();
  private final Cache<Place, ProfileSeries> series =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterWrite(SERIES_KEPT)
          .maximumWeight(SERIES_BYTES)
          .<Place, ProfileSeries>weigher((place, known) -> known.memory())
          .build();
  private long closedBytes;
  // The next record is most likely of the same topic and place.
  private @Nullable Tally lastTally;
  private WatchedTopics.@Nullable Watch lastWatch;
  private @Nullable FieldsReader lastReader;

  public PendingStatistics(SchemaRegistry registry) {
    this.registry = registry;
  }

  /** Counts the record, unless it throws {@link UnavailableException}. */
  void add(WatchedTopics.Watch watch, ConsumerRecord<byte[], byte[]> record) {
    byte[] value = record.value();
    Reading reading = value == null ? null : read(watch, value, record);
    Tally tally = tallyOf(watch.id(), Hours.of(record.timestamp()), version(record.headers()));
    if (reading instanceof Fields fields) {
      tally.profile.add(fields);
      tally.rows++;
    } else if (reading == null) {
      tally.tombstones++;
    } else {
      tally.unreadable++;
    }
  }

  boolean isFull() {
    return closedBytes + open.values().stream().mapToLong(tally -> tally.profile.heap()).sum()
        >= MOST_BYTES;
  }

  /** Hands over the changes so far, but for those of the topics with these ids. */
  List<Change> drainAllBut(Set<String> topicIds) {
    closeAllBut(topicIds);
    List<Change> changes =
        closed.stream().filter(change -> !topicIds.contains(change.topicId)).toList();
    closed.removeIf(change -> !topicIds.contains(change.topicId));
    closedBytes = closed.isEmpty() ? 0 : closedBytes;
    return changes;
  }

  @SuppressWarnings("ReferenceEquality") // An equal watch only costs a look-up.
  private Reading read(WatchedTopics.Watch watch, byte[] value, ConsumerRecord<?, ?> record) {
    if (lastReader == null || watch != lastWatch) {
      if (readers.size() > MOST_OPEN) {
        readers.clear();
      }
      lastReader = readers.computeIfAbsent(watch, first -> readerOf(watch, record.topic()));
      lastWatch = watch;
    }
    Header id = record.headers().lastHeader(WireReader.VALUE_HEADER);
    return lastReader.read(WireReader.framed(value, id == null ? null : id.value()));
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

  private Tally tallyOf(String topicId, long hour, int version) {
    Tally tally = lastTally;
    if (tally == null
        || tally.place.hour != hour
        || tally.place.version != version
        || !tally.place.topicId.equals(topicId)) {
      Place place = new Place(topicId, hour, version);
      if (open.size() == MOST_OPEN && !open.containsKey(place)) {
        closeAllBut(Set.of());
      }
      tally = open.computeIfAbsent(place, this::start);
      lastTally = tally;
    }
    return tally;
  }

  private Tally start(Place place) {
    Tally tally = new Tally(place);
    ProfileSeries earlier = series.getIfPresent(place);
    if (earlier != null) {
      earlier.prepare(tally.profile);
    }
    return tally;
  }

  private void closeAllBut(Set<String> topicIds) {
    lastTally = null;
    for (Tally tally : List.copyOf(open.values())) {
      if (!topicIds.contains(tally.place.topicId)) {
        close(tally);
      }
    }
  }

  private void close(Tally tally) {
    Place place = tally.place;
    open.remove(place);
    ProfileSeries known = requireNonNullElseGet(series.getIfPresent(place), ProfileSeries::new);
    known.add(tally.profile);
    series.put(place, known);

    StoredBlob blob =
        StatisticsCodec.slice(tally.profile, slice -> closed.add(new Change(place.topicId, slice)));
    closedBytes += blob.getSize();
    closed.add(
        new Change(
            place.topicId,
            new ProfilePiece(
                place.hour, place.version, tally.rows, tally.unreadable, tally.tombstones, blob)));
  }
}
