package io.refinery.service.catalog;

import io.refinery.contracts.report.Verdict;
import io.refinery.contracts.stored.Progress;
import io.refinery.contracts.stored.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What one transaction of the controller writes. Each decision sees those before it. */
public final class CatalogChanges {
  private final NavigableMap<String, SpecificRecord> entries;
  private final List<ProducerRecord<String, byte[]>> records = new ArrayList<>();
  private final long now;
  private String author = RequestAuthor.SERVER;

  public CatalogChanges(Catalog before, Instant now) {
    entries = before.copyOfEntries();
    this.now = now.toEpochMilli();
  }

  /** The catalog with the changes so far. */
  public Catalog catalog() {
    return new Catalog(entries);
  }

  /** The time of these changes, in milliseconds. */
  public long now() {
    return now;
  }

  /** Who asked for what is being decided. */
  public String author() {
    return author;
  }

  public void attributeTo(String author) {
    this.author = author;
  }

  public <T extends SpecificRecord> void put(EntryKind<T> kind, String id, T entry) {
    send(ControlTopics.CATALOG, kind.prefix() + id, CatalogCodec.encode(entry));
    entries.put(kind.prefix() + id, entry);
  }

  public void remove(EntryKind<?> kind, String id) {
    send(ControlTopics.CATALOG, kind.prefix() + id, null);
    entries.remove(kind.prefix() + id);
  }

  public void reply(String request, Verdict verdict) {
    put(
        EntryKind.REPLY,
        "",
        new Reply(request, ControllerClient.JSON.valueToTree(verdict).toString()));
  }

  public void send(TopicPartition to, String key, byte @Nullable [] value) {
    records.add(new ProducerRecord<>(to.topic(), to.partition(), key, value));
  }

  public boolean isEmpty() {
    return records.isEmpty();
  }

  /** The records to write. Followers take the last, the progress, as the sign that all are in. */
  public List<ProducerRecord<String, byte[]>> finish(Map<String, Long> progress) {
    put(EntryKind.PROGRESS, "", new Progress(Map.copyOf(progress)));
    return records;
  }
}
