package io.refinery.engine.plan;

import org.jspecify.annotations.Nullable;

/**
 * A row that one target must no longer hold.
 *
 * @param target the target's place in the flow, from 0
 * @param key for a table, an object of its key columns; for a topic, the value of its expression,
 *     or null if it keeps the keys of the source's records
 */
public record Deletion(int target, @Nullable Object key) {}
