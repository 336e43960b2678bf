package io.refinery.engine.learn;

/** A row, with the text that it should give. */
record Example(InputRow row, String output) {}
