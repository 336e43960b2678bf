package io.refinery.runner;

import io.refinery.connectors.Parallel;
import io.refinery.connectors.RowSink;
import io.refinery.contracts.job.ProfileOptions;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Failure;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Profiles the rows that it is given. Each thread gathers by itself until the end. */
final class ProfileSink implements RowSink, RowSink.Portion {
  /**
   * The share of the heap that exact counts may take. Growing and merging need more for a while.
   */
  private static final int HEAP_SHARE = 4;

  private record Gathered(Profile profile, RowSample sample) {}

  private final ProfileOptions options;
  private final RowSchema rowSchema;
  private final boolean keepsSample;
  private final Map<Thread, Gathered> byThread = new ConcurrentHashMap<>();
  private final long memory = Runtime.getRuntime().maxMemory() / HEAP_SHARE;
  private final Gathered all;

  ProfileSink(ProfileOptions options, RowSchema rowSchema, boolean keepsSample) {
    this.keepsSample = keepsSample;
    this.options = options;
    this.rowSchema = rowSchema;
    all = start(memory);
    byThread.put(Thread.currentThread(), all);
  }

  private Gathered start(long room) {
    Profile profile = new Profile(options.level(), room);
    if (rowSchema.isClosed()) {
      profile.expect(rowSchema.names());
    }
    return new Gathered(profile, new RowSample(options.seed()));
  }

  @Override
  public @Nullable Failure write(Row row) {
    Gathered own = own();
    own.profile.add(row);
    if (keepsSample) {
      own.sample.offer(row);
    }
    return null;
  }

  @Override
  public @Nullable IntConsumer writerOf(RowBatch batch) {
    return keepsSample ? null : own().profile.adderOf(batch);
  }

  private Gathered own() {
    Gathered own = byThread.get(Thread.currentThread());
    if (own == null) {
      own =
          start(
              memory / Math.min(Parallel.MOST_THREADS, Runtime.getRuntime().availableProcessors()));
      byThread.put(Thread.currentThread(), own);
    }
    return own;
  }

  @Override
  public Portion portion() {
    return this;
  }

  @Override
  public int size() {
    return 0;
  }

  @Override
  public void append() {}

  @Override
  public void finish() {
    byThread.remove(Thread.currentThread());
    for (Iterator<Gathered> others = byThread.values().iterator();
        others.hasNext();
        others.remove()) {
      Gathered other = others.next();
      all.profile.merge(other.profile);
      all.sample.merge(other.sample);
    }
  }

  Profile profile() {
    return all.profile;
  }

  List<Map<String, Object>> sample() {
    return all.sample.rows();
  }

  @Override
  public void commit() {}

  @Override
  public void close() {}
}
