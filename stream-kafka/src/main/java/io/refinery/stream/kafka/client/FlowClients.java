package io.refinery.stream.kafka.client;

import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/** Makes the clients of one application: a consumer and a producer for each of its threads. */
public final class FlowClients implements KafkaClientSupplier {
  private final Supplier<ConsumerControl> newControl;
  private final java.util.function.Consumer<String> fence;
  private final Set<ConsumerControl> controls = ConcurrentHashMap.newKeySet();
  private final Map<String, FlowProducer> producers = new ConcurrentHashMap<>();
  private volatile boolean dismissed;

  /**
   * @param fence is given each transactional id before its first use
   */
  public FlowClients(
      Supplier<ConsumerControl> newControl, java.util.function.Consumer<String> fence) {
    this.newControl = newControl;
    this.fence = fence;
  }

  /** That of the thread that has gone longest without one. */
  public Duration sinceLastPoll() {
    controls.removeIf(ConsumerControl::isClosed);
    return controls.stream()
        .map(ConsumerControl::sinceLastPoll)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  /** Has idle threads poll again, as something is about to change. */
  public void rouse() {
    controls.forEach(ConsumerControl::rouse);
  }

  /** The application is to stop, and gets no more producers. */
  public void dismiss() {
    dismissed = true;
    rouse();
  }

  public boolean isDismissed() {
    return dismissed;
  }

  /** See {@link FlowProducer#cutOff}. */
  public void cutOff() {
    producers.values().forEach(FlowProducer::cutOff);
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
    ConsumerControl control = newControl.get();
    controls.add(control);
    return control.consumer(settings);
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
    String id = String.valueOf(settings.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG));
    if (dismissed) {
      throw new KafkaException("the flow has stopped, and must not fence its successor");
    } else if (!producers.containsKey(id)) {
      fence.accept(id);
    }
    FlowProducer producer = new FlowProducer(settings);
    producers.put(id, producer);
    return producer;
  }

  @Override
  public Admin getAdmin(Map<String, Object> settings) {
    return Admin.create(settings);
  }

  @Override
  public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  @Override
  public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> settings) {
    return getRestoreConsumer(settings);
  }
}
