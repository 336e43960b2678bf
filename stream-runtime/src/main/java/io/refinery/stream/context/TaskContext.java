package io.refinery.stream.context;

import io.refinery.stream.format.RecordFormats;
import java.time.Clock;
import java.util.function.ToIntFunction;

/**
 * What all of a flow's tasks share.
 *
 * @param keySpread how many tasks hold keys; it stays as the source grows
 * @param keyHash never negative, and the same in every release, as it says where state lies
 */
public record TaskContext(
    SourceTopic source,
    String shuffleTopic,
    String commandsTopic,
    int keySpread,
    ToIntFunction<byte[]> keyHash,
    RecordFormats formats,
    Supervision supervision,
    Clock clock) {
  /** The task that holds a key's state. */
  public int ownerOf(byte[] key) {
    return keyHash.applyAsInt(key) % keySpread;
  }
}
