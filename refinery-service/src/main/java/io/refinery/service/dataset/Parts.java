package io.refinery.service.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.contracts.UnavailableException;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.engine.dataset.Pages;
import io.refinery.runner.DiskPages;
import io.refinery.service.catalog.ControlTopics;
import io.refinery.service.cluster.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The parts of datasets. Each is a {@link PartFile}, cut into chunks in Kafka, so that a row may be
 * larger than a record. The folder keeps a copy of those that this instance has needed.
 */
public final class Parts {
  private static final int CHUNK_BYTES = 512 << 10;
  private static final Duration UNUSED = Duration.ofMinutes(15);

  private final Cluster cluster;
  private final Path folder;

  public Parts(Cluster cluster, Path folder) {
    this.cluster = cluster;
    this.folder = folder;
  }

  static String key(String id, int chunk) {
    return id + "/" + chunk;
  }

  static int chunksOf(Path file) throws IOException {
    return Math.toIntExact((Files.size(file) + CHUNK_BYTES - 1) / CHUNK_BYTES);
  }

  /** Where this instance keeps the indexes of large datasets. */
  Pages pages() {
    return new DiskPages(folder);
  }

  /** A new file, which goes by itself if it is left alone for long. */
  Path draft() throws IOException {
    return Files.createTempFile(Files.createDirectories(folder), "draft", "");
  }

  /** Writes a draft to Kafka, and keeps it as this instance's copy. */
  DatasetPart upload(String id, Path draft, long rows) throws IOException {
    int chunks = chunksOf(draft);
    long first = -1;
    long last = -1;
    try (KafkaProducer<String, byte[]> producer =
            cluster.producer(Map.of("compression.type", "lz4"));
        InputStream in = Files.newInputStream(draft)) {
      for (int chunk = 0; chunk < chunks; chunk++) {
        var record =
            new ProducerRecord<>(
                ControlTopics.CHUNKS.topic(), 0, key(id, chunk), in.readNBytes(CHUNK_BYTES));
        last = cluster.await(producer.send(record)).offset();
        first = chunk == 0 ? last : first;
        touch(draft);
      }
    }
    Files.move(draft, folder.resolve(id));
    return new DatasetPart(id, chunks, first, last, rows);
  }

  /** This instance's copy, fetched if it has none. */
  synchronized Path file(DatasetPart part) throws IOException {
    Path file = folder.resolve(part.getId());
    if (!Files.exists(file)) {
      Path draft = draft();
      try {
        fetch(part, draft);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    }
    return file;
  }

  private void fetch(DatasetPart part, Path into) throws IOException {
    KafkaConsumer<byte[], byte[]> consumer = cluster.consumer(Map.of());
    try (OutputStream out = Files.newOutputStream(into)) {
      consumer.assign(List.of(ControlTopics.CHUNKS));
      consumer.seek(ControlTopics.CHUNKS, part.getFirstOffset());
      int chunk = 0;
      while (chunk < part.getChunks()) {
        long position = consumer.position(ControlTopics.CHUNKS);
        if (position > part.getLastOffset()) {
          throw new UnavailableException(
              "some of a dataset's rows are no longer in Kafka; load it again");
        }
        for (ConsumerRecord<byte[], byte[]> record :
            consumer.poll(Cluster.PATIENCE.multipliedBy(2))) {
          if (record.value() != null
              && Arrays.equals(record.key(), key(part.getId(), chunk).getBytes(UTF_8))) {
            out.write(record.value());
            chunk++;
          }
        }
        if (consumer.position(ControlTopics.CHUNKS) == position) {
          throw cluster.timeout(null);
        }
      }
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** Removes the files that have not been among those in use for a while. */
  void keepOnly(Set<String> ids) throws IOException {
    try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
      for (Path file : files.toList()) {
        if (ids.contains(String.valueOf(file.getFileName()))) {
          touch(file);
        } else if (file.toFile().lastModified() < System.currentTimeMillis() - UNUSED.toMillis()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private static void touch(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
  }
}
