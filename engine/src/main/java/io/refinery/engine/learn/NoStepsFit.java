package io.refinery.engine.learn;

/** Says why nothing can be learnt from some examples. */
public final class NoStepsFit extends RuntimeException {
  NoStepsFit(String message) {
    super(message, null, false, false);
  }
}
