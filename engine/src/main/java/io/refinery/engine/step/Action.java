package io.refinery.engine.step;

/** A compiled step. It holds no state of its own, so any number of threads may share it. */
public sealed interface Action permits RowAction, Operator, WholeAction {}
