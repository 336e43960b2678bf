package io.refinery.engine.plan;

import io.refinery.engine.step.Action;

/**
 * A compiled step in its place.
 *
 * @param index its place in {@link Plan#stages}
 * @param id the step's id
 * @param failsRun whether a row that it rejects stops the flow: {@code on_error: fail}
 */
public record Stage(int index, String id, Action action, boolean failsRun) {}
