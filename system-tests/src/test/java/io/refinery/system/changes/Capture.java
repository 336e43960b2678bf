package io.refinery.system.changes;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import io.refinery.testing.DatabaseServer;
import io.refinery.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** Debezium's embedded engine, running its PostgreSQL connector on a test's database. */
final class Capture implements AutoCloseable {
  /** A row in this table marks a place in the log, which a test can wait for. */
  static final String MARKS = "CREATE TABLE marks (name text PRIMARY KEY)";

  private static final AtomicInteger STARTED = new AtomicInteger();

  private final Set<String> marks = ConcurrentHashMap.newKeySet();
  private final Consumer<List<SourceRecord>> receiver;
  private final DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;
  private volatile Throwable failure;

  /** Of the settings, only those that say where the database is and who asks are replaced. */
  Capture(
      TestDatabase database, Map<String, String> settings, Consumer<List<SourceRecord>> receiver) {
    this.receiver = receiver;
    String name = "capture" + STARTED.incrementAndGet();
    URI server = URI.create(database.url().substring("jdbc:".length()));
    Properties all = new Properties();
    all.putAll(settings);
    all.put("name", name);
    all.put("database.hostname", server.getHost());
    all.put("database.port", String.valueOf(server.getPort()));
    all.put("database.dbname", database.name());
    all.put("database.user", DatabaseServer.USER);
    all.put("database.password", DatabaseServer.PASSWORD);
    all.put("slot.name", name);
    all.put("slot.drop.on.stop", "true");
    all.put("publication.name", name);
    all.put("offset.storage", MemoryOffsetBackingStore.class.getName());
    // Connectors of one JVM would otherwise wait for each other's names in JMX.
    all.put("custom.metric.tags", "capture=" + name);
    all.put("poll.interval.ms", "50");
    all.put("table.include.list", settings.get("table.include.list") + ",public.marks");
    engine =
        DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
            .using(all)
            .using((success, message, error) -> failure = error)
            .notifying(
                (events, committer) -> {
                  receive(events.stream().map(RecordChangeEvent::record).toList());
                  for (RecordChangeEvent<SourceRecord> event : events) {
                    committer.markProcessed(event);
                  }
                  committer.markBatchFinished();
                })
            .build();
    Thread thread = new Thread(engine, name);
    thread.setDaemon(true);
    thread.start();
  }

  static String mark(String name) {
    return "INSERT INTO marks VALUES ('" + name + "')";
  }

  /** Whether the receiver has had all that was committed before a mark. */
  boolean hasPassed(String mark) {
    if (failure != null) {
      throw new AssertionError("Debezium has failed", failure);
    }
    return marks.contains(mark);
  }

  /** What has stopped the connector, or null. */
  Throwable failure() {
    return failure;
  }

  private void receive(List<SourceRecord> batch) {
    receiver.accept(batch.stream().filter(record -> !isMark(record)).toList());
    batch.stream()
        .filter(Capture::isMark)
        .forEach(record -> marks.add(((Struct) record.key()).getString("name")));
  }

  private static boolean isMark(SourceRecord record) {
    return record.topic().endsWith(".marks");
  }

  @Override
  public void close() {
    try {
      if (failure == null) {
        engine.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
