package io.refinery.engine.plan;

import org.jspecify.annotations.Nullable;

/**
 * One target that a refined row goes to.
 *
 * @param target the target's place in the flow, from 0
 * @param key the value of the target's {@code key}, if it has one
 * @param topic the one of its topics that its {@code topic_from} chose, if it has that
 */
public record Delivery(
    int target, @Nullable Object key, @Nullable String topic, OutputMetadata metadata) {
  public Delivery(int target, @Nullable Object key) {
    this(target, key, null, OutputMetadata.NONE);
  }
}
