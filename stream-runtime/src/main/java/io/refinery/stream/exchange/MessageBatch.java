package io.refinery.stream.exchange;

import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.ArrayList;
import java.util.List;

/**
 * Encoded {@link ShuffleMessage}s that share a record of the shuffle or an entry of the store, each
 * of which costs more than a row does. A message that is alone stands for itself.
 */
public final class MessageBatch {
  /** No encoded message begins with this. */
  private static final byte OF_SEVERAL = 2;

  private static final int MOST_BYTES = 32 * 1024;

  private final List<byte[]> messages = new ArrayList<>();
  private int bytes;

  public boolean isEmpty() {
    return messages.isEmpty();
  }

  public boolean hasRoomFor(byte[] message) {
    return messages.isEmpty() || bytes + message.length <= MOST_BYTES;
  }

  public void add(byte[] message) {
    messages.add(message);
    bytes += message.length;
  }

  /** Gives the batch's bytes, and leaves it empty. */
  public byte[] take() {
    byte[] batch = messages.get(0);
    if (messages.size() > 1) {
      ByteSink all = new ByteSink(1 + bytes + 3 * messages.size()).put(OF_SEVERAL);
      messages.forEach(all::putBlock);
      batch = all.toArray();
    }
    messages.clear();
    bytes = 0;
    return batch;
  }

  public static List<ShuffleMessage> decode(byte[] batch) {
    if (batch[0] != OF_SEVERAL) {
      return List.of(ShuffleMessage.decode(batch));
    }
    List<ShuffleMessage> messages = new ArrayList<>();
    for (ByteSource in = new ByteSource(batch).skip(1); in.hasMore(); ) {
      messages.add(ShuffleMessage.decode(in.block()));
    }
    return messages;
  }
}
