package io.refinery.stream.kafka.client;

import io.refinery.stream.record.TopicConstraints;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TransactionAbortedException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The producer of a flow's transactions. A second thread packs and compresses a busy flow's
 * records, in their order, while the stream's thread refines the next. All are packed before a
 * commit, and there is no commit if one could not be. Only the stream's thread may call it, except
 * to {@link #cutOff}.
 */
public final class FlowProducer extends KafkaProducer<byte[], byte[]> {
  /** Waking the packer often takes the core from the stream's thread, so a lot is large. */
  private static final int LOT_BYTES = 1024 * 1024;

  private static final int LOTS_AHEAD = 3;

  /** A record, or the batch that it carries. Like any send, it is done by the next flush. */
  private static final class Send extends CompletableFuture<RecordMetadata> implements Callback {
    final ProducerRecord<byte[], byte[]> record;
    final @Nullable OutputBatch batch;
    private final @Nullable Callback callback;
    private int unanswered;

    Send(ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
      this.record = record;
      this.callback = callback;
      batch = OutputBatch.in(record.headers());
      unanswered = batch == null ? 1 : batch.size();
    }

    /** Of a batch that has arrived, Kafka Streams would only keep metrics. */
    @Override
    public void onCompletion(RecordMetadata written, @Nullable Exception failure) {
      if (callback != null && (failure != null || batch == null)) {
        callback.onCompletion(written, failure);
      }
      if (failure != null) {
        completeExceptionally(failure);
      } else if (--unanswered == 0) {
        complete(written);
      }
    }
  }

  /** Apart from the producer's own fields, as a write to those would slow the packer's reads. */
  private static final class Lot {
    final List<Send> sends = new ArrayList<>();
    long bytes;
  }

  private final Map<String, Integer> partitionCounts = new HashMap<>();
  private final ExecutorService packer;
  private final Queue<CompletableFuture<Void>> ahead = new ArrayDeque<>();
  private Lot lot = new Lot();
  private final Object sendingOffsets = new Object();
  private @Nullable Thread sender;
  private volatile boolean isCutOff;
  private volatile @Nullable Throwable fault;

  public FlowProducer(Map<String, Object> settings) {
    super(settings, new ByteArraySerializer(), new ByteArraySerializer());
    String name = settings.get(ProducerConfig.CLIENT_ID_CONFIG) + "-packer";
    // The thread is there only while the flow is busy.
    packer =
        new ThreadPoolExecutor(
            0,
            1,
            5,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> {
              Thread thread = new Thread(work, name);
              thread.setDaemon(true);
              return thread;
            });
  }

  @Override
  public Future<RecordMetadata> send(
      ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
    throwAnyFault();
    Send send = new Send(record, callback);
    lot.sends.add(send);
    OutputBatch batch = send.batch;
    lot.bytes +=
        batch == null
            ? TopicConstraints.sizeOf(record.key(), record.value(), List.of())
            : batch.bytes();
    if (lot.bytes >= LOT_BYTES) {
      List<Send> full = takeLot();
      awaitAllBut(LOTS_AHEAD);
      ahead.add(CompletableFuture.runAsync(() -> pack(full), packer));
    }
    return send;
  }

  /** A fault waits for the commit, where Kafka Streams can tell that it has been fenced. */
  @Override
  public void flush() {
    packAll();
    super.flush();
  }

  @Override
  public void sendOffsetsToTransaction(
      Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
    packAll();
    // An offset may land on a topic that was made again, whose leaders would seem out of date to a
    // consumer that found the old epoch with it.
    Map<TopicPartition, OffsetAndMetadata> withoutEpochs = new HashMap<>(offsets);
    withoutEpochs.replaceAll((partition, at) -> new OffsetAndMetadata(at.offset(), at.metadata()));
    synchronized (sendingOffsets) {
      sender = Thread.currentThread();
    }
    try {
      super.sendOffsetsToTransaction(withoutEpochs, group);
    } finally {
      synchronized (sendingOffsets) {
        sender = null;
      }
      if (isCutOff) {
        // The thread has yet to close its stores and its consumer.
        Thread.interrupted();
      }
    }
  }

  /** Closes at once, and frees the stream's thread from whatever it waits for here. */
  public void cutOff() {
    isCutOff = true;
    close(Duration.ZERO);
    // Offsets for a deleted topic are tried again and again, and closing does not end that wait.
    synchronized (sendingOffsets) {
      if (sender != null) {
        sender.interrupt();
      }
    }
  }

  @Override
  public void commitTransaction() {
    packAll();
    throwAnyFault();
    super.commitTransaction();
  }

  @Override
  public void abortTransaction() {
    takeLot().forEach(send -> send.completeExceptionally(new TransactionAbortedException()));
    awaitAllBut(0);
    fault = null;
    super.abortTransaction();
  }

  @Override
  public void close(Duration timeout) {
    packer.shutdown();
    super.close(timeout);
  }

  private int countPartitions(String topic) {
    Integer count = partitionCounts.get(topic);
    if (count == null) {
      count = partitionsFor(topic).size();
      partitionCounts.put(topic, count);
    }
    return count;
  }

  private List<Send> takeLot() {
    List<Send> taken = lot.sends;
    lot = new Lot();
    return taken;
  }

  private void packAll() {
    awaitAllBut(0);
    pack(takeLot());
  }

  private void awaitAllBut(int lots) {
    while (ahead.size() > lots) {
      ahead.remove().join();
    }
  }

  private void pack(List<Send> sends) {
    for (Send send : sends) {
      try {
        throwAnyFault();
        pack(send);
      } catch (RuntimeException | Error e) {
        fault = fault == null ? e : fault;
        send.completeExceptionally(e);
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of a failure.
  private void pack(Send send) {
    OutputBatch batch = send.batch;
    if (batch == null) {
      super.send(send.record, send);
      return;
    }
    batch.sendEach(this::countPartitions, record -> super.send(record, send));
    batch.release();
  }

  private void throwAnyFault() {
    Throwable thrown = fault;
    if (thrown != null) {
      throw thrown instanceof KafkaException own ? own : new KafkaException(thrown);
    }
  }
}
