package io.refinery.stream.kafka.topology;

import org.jspecify.annotations.Nullable;

/**
 * A record's value with its own timestamp. Kafka Streams is given the clock's time in its place,
 * because it throws on a negative one, stamps changelogs with it, and reads inputs in its order.
 */
final class TimestampedValue {
  final byte @Nullable [] value;
  long timestamp;

  TimestampedValue(byte @Nullable [] value) {
    this.value = value;
  }
}
