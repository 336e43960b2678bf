package io.refinery.service.dataset;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.stored.TopicUse;
import io.refinery.engine.json.ListRecords;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ValueCodec;
import io.refinery.service.cluster.TopicReader;
import io.refinery.stream.format.SourceReader;
import io.refinery.stream.kafka.topic.KafkaHeaders;
import io.refinery.stream.version.StreamSource;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * The records that a topic held at one moment, decoded into a file, so that the process of a run
 * can read them without any way into Kafka or the registry.
 *
 * @param columns those of all the records, up to just past the limit
 */
public record TopicCopy(String file, List<Column> columns, long tombstones) {
  /** Copies every committed record of a flow's source, unless it is told to stop first. */
  static TopicCopy take(
      Flow flow, TopicUse topic, DatasetFeeds.Context context, Path file, BooleanSupplier stopped)
      throws IOException {
    Map<TopicPartition, String> partitions = context.cluster().partitions(topic.getTopic());
    if (partitions.isEmpty()) {
      throw new DataRefusal("there is no topic " + topic.getTopic());
    }
    SourceReader reader =
        context
            .formats()
            .reader(
                new StreamSource(
                    flow.source(0), topic.getTopic(), Format.valueOf(topic.getFormat())));
    try (TopicReader topics = new TopicReader(context.cluster());
        Copying copying = new Copying(reader, file)) {
      context.cluster().ends(partitions.keySet(), IsolationLevel.READ_COMMITTED).entrySet().stream()
          .sorted(Comparator.comparingInt(end -> end.getKey().partition()))
          .forEach(
              end ->
                  topics.read(
                      end.getKey(),
                      0,
                      end.getValue(),
                      record -> {
                        copying.add(record);
                        return !stopped.getAsBoolean();
                      }));
      return new TopicCopy(
          file.toString(),
          copying.names.stream().map(name -> new Column(name, Type.ANY)).toList(),
          copying.tombstones);
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e.getCause());
    }
  }

  private static final class Copying implements AutoCloseable {
    private final SourceReader reader;
    private final DataOutputStream out;
    private final Set<String> names = new LinkedHashSet<>();
    private final ByteSink entry = new ByteSink(1_024);
    private long tombstones;

    Copying(SourceReader reader, Path file) throws IOException {
      this.reader = reader;
      out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16));
    }

    void add(ConsumerRecord<byte[], byte[]> record) {
      Reading reading =
          record.value() == null
              ? null
              : ListRecords.asOneRow(
                  reader.value(record.value(), KafkaHeaders.of(record.headers())));
      if (reading == null
          || (reading instanceof ChangeEvent change && change.kind() != ChangeEvent.Kind.ROW)) {
        tombstones++;
        return;
      }
      entry.clear();
      if (reading instanceof Fields fields) {
        if (names.size() <= Limits.COLUMNS) {
          names.addAll(fields.shape().names());
        }
        ValueCodec.write(new Row(fields, new Origin.Numbered(0)).toObject(), entry);
      } else {
        String place = record.topic() + "/" + record.partition() + "/" + record.offset();
        ValueCodec.write(List.of(((Reading.Unreadable) reading).reason(), place), entry);
      }
      try {
        out.writeInt(entry.size());
        out.write(entry.array(), 0, entry.size());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      try (out) {
        out.writeInt(0);
      }
    }
  }

  public RowSource open() {
    return new TopicCopySource(this);
  }
}
