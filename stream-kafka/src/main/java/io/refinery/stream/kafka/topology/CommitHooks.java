package io.refinery.stream.kafka.topology;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Lets each task save once in each transaction, and not for each record. Kafka Streams flushes a
 * store's cache before it commits. So a task that has something to save writes to a cached store,
 * and saves when that write comes through. If it comes through early, the task only saves more
 * often.
 */
final class CommitHooks implements KeyValueBytesStoreSupplier {
  private static final String NAME = "before-commit";
  private static final byte[] KEY = {0};

  private final Map<TaskId, Hook> hooks = new ConcurrentHashMap<>();

  /** One task's hook, for the task's thread alone. */
  final class Hook {
    private final TaskId task;
    private final KeyValueStore<byte[], byte[]> cached;
    private final Runnable save;
    private boolean armed;

    private Hook(ProcessorContext<?, ?> context, Runnable save) {
      task = context.taskId();
      cached = context.getStateStore(NAME);
      this.save = save;
    }

    /** Has the task saved before the next commit. Call it only where the task could save now. */
    void arm() {
      if (!armed) {
        armed = true;
        // A deletion leaves the cache at the flush, and takes its record's headers with it.
        cached.put(KEY, null);
      }
    }

    void close() {
      hooks.remove(task, this);
    }

    private void fire() {
      armed = false;
      save.run();
    }
  }

  /** The store that the processor has to be connected to. */
  StoreBuilder<?> store() {
    return Stores.keyValueStoreBuilder(this, Serdes.ByteArray(), Serdes.ByteArray())
        .withCachingEnabled()
        .withLoggingDisabled();
  }

  Hook open(ProcessorContext<?, ?> context, Runnable save) {
    Hook hook = new Hook(context, save);
    hooks.put(context.taskId(), hook);
    return hook;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public KeyValueStore<Bytes, byte[]> get() {
    return new BehindCache();
  }

  @Override
  public String metricsScope() {
    return NAME;
  }

  /** Keeps nothing, and fires its task's hook at each write. */
  private final class BehindCache implements KeyValueStore<Bytes, byte[]> {
    private final Position position = Position.emptyPosition();
    private volatile @Nullable TaskId task;

    @Override
    public void init(StateStoreContext context, StateStore root) {
      context.register(root, (key, value) -> {});
      task = context.taskId();
    }

    @Override
    public void put(Bytes key, byte @Nullable [] value) {
      TaskId own = task;
      Hook hook = own == null ? null : hooks.get(own);
      if (hook != null) {
        hook.fire();
      }
    }

    @Override
    public void putAll(List<KeyValue<Bytes, byte[]>> entries) {
      entries.forEach(entry -> put(entry.key, entry.value));
    }

    @Override
    public byte @Nullable [] putIfAbsent(Bytes key, byte[] value) {
      return delete(key);
    }

    @Override
    public byte @Nullable [] delete(Bytes key) {
      put(key, null);
      return null;
    }

    @Override
    public byte @Nullable [] get(Bytes key) {
      return null;
    }

    @Override
    public KeyValueIterator<Bytes, byte[]> range(Bytes from, Bytes to) {
      return all();
    }

    @Override
    public KeyValueIterator<Bytes, byte[]> all() {
      throw new UnsupportedOperationException("it keeps nothing");
    }

    @Override
    public long approximateNumEntries() {
      return 0;
    }

    @Override
    public Position getPosition() {
      return position;
    }

    @Override
    public String name() {
      return NAME;
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
      task = null;
    }

    @Override
    public boolean persistent() {
      return false;
    }

    @Override
    public boolean isOpen() {
      return task != null;
    }
  }
}
