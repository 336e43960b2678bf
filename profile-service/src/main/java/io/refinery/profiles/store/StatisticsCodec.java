package io.refinery.profiles.store;

import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.stored.ProfileSlice;
import io.refinery.contracts.stored.StoredBlob;
import io.refinery.engine.profile.Profile;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** The engine's statistics, as topics and stores hold them. */
public final class StatisticsCodec {
  /** Well under what a broker takes by default. */
  private static final int SLICE_BYTES = 512 * 1024;

  private StatisticsCodec() {}

  public static Profile empty() {
    return new Profile(ProfileLevel.ADVANCED);
  }

  /** Hands over the slices of a new blob, and describes it. */
  public static StoredBlob slice(Profile profile, Consumer<ProfileSlice> slices) {
    byte[] bytes = profile.toBytes();
    long id = ThreadLocalRandom.current().nextLong();
    int count = 0;
    for (int at = 0; at < bytes.length; at += SLICE_BYTES) {
      ByteBuffer content = ByteBuffer.wrap(bytes, at, Math.min(SLICE_BYTES, bytes.length - at));
      slices.accept(new ProfileSlice(id, count++, content));
    }
    return new StoredBlob(id, count, (long) bytes.length);
  }
}
