package io.refinery.stream.kafka.backfill;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.Spool;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.stream.record.Header;
import io.refinery.stream.record.OutputRecord;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Records that wait on disk, in their order. */
final class HeldRecords implements AutoCloseable {
  private final Spool spool = new Spool("the records to be sent");
  private final ByteSink written = new ByteSink(1024);
  private long bytes;

  void add(OutputRecord record) {
    written.clear();
    written.putBlock(record.topic().getBytes(UTF_8)).putNumber(record.timestamp() + 1);
    put(record.key());
    put(record.value());
    for (Header header : record.headers()) {
      written.putBlock(header.key().getBytes(UTF_8));
      put(header.value());
    }
    spool.add(written);
    bytes += written.size();
  }

  long bytes() {
    return bytes;
  }

  /** A record without a timestamp of its own gets the time at which it is sent. */
  void forEach(Consumer<ProducerRecord<byte[], byte[]>> action) {
    for (Iterator<byte[]> records = spool.records(); records.hasNext(); ) {
      ByteSource in = new ByteSource(records.next());
      String topic = new String(in.block(), UTF_8);
      long timestamp = in.number() - 1;
      ProducerRecord<byte[], byte[]> record =
          new ProducerRecord<>(topic, null, timestamp < 0 ? null : timestamp, take(in), take(in));
      while (in.hasMore()) {
        record.headers().add(new String(in.block(), UTF_8), take(in));
      }
      action.accept(record);
    }
  }

  private void put(byte @Nullable [] part) {
    written.put(part == null ? 0 : 1);
    if (part != null) {
      written.putBlock(part);
    }
  }

  private static byte @Nullable [] take(ByteSource in) {
    return in.next() == 0 ? null : in.block();
  }

  @Override
  public void close() {
    spool.close();
  }
}
