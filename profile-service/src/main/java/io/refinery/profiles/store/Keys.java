package io.refinery.profiles.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.Bytes;

/** The keys of a store: a byte for the kind of entry, then the id of the profiled topic. */
final class Keys {
  /** The offset of the last change that the store has taken. */
  static final Bytes APPLIED = Bytes.wrap(new byte[] {'a'});

  static final Bytes BUCKETS = Bytes.wrap(new byte[] {'b'});

  private Keys() {}

  static Bytes progress(String topicId) {
    return Bytes.wrap(start('p', topicId, 0).array());
  }

  static Bytes buckets(String topicId) {
    return Bytes.wrap(start('b', topicId, 0).array());
  }

  static Bytes bucket(String topicId, long hour, int version) {
    return Bytes.wrap(
        start('b', topicId, Long.BYTES + Integer.BYTES).putLong(hour).putInt(version).array());
  }

  static String topicIdOf(Bytes bucket) {
    return new String(bucket.get(), 1, bucket.get().length - 1 - Long.BYTES - Integer.BYTES, UTF_8);
  }

  static Bytes slice(String topicId, long blob, int number) {
    return Bytes.wrap(
        start('s', topicId, Long.BYTES + Integer.BYTES).putLong(blob).putInt(number).array());
  }

  private static ByteBuffer start(char kind, String topicId, int more) {
    byte[] id = topicId.getBytes(UTF_8);
    return ByteBuffer.allocate(1 + id.length + more).put((byte) kind).put(id);
  }
}
