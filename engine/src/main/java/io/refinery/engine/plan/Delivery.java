package io.refinery.engine.plan;

import org.jspecify.annotations.Nullable;

/**
 * One target that a refined row goes to.
 *
 * @param target the target's place in the flow, from 0
 * @param key the value of the target's {@code key}, if it has one
 */
public record Delivery(int target, @Nullable Object key) {}
