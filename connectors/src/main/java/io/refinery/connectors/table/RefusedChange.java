package io.refinery.connectors.table;

import io.refinery.engine.plan.Reject;

/** A change that was not made, by its place among those that were given. */
public record RefusedChange(int index, Reject reject) {}
