package io.refinery.system.harness;

import java.util.concurrent.Callable;
import org.assertj.core.api.SoftAssertions;

/** A flow with its input and its right answer. */
public interface Workload {
  /** Starts the input at a trickle, publishes the flow, and begins to read its output. */
  void start() throws Exception;

  /** Sends its records up to this share of them, from 0 to 1, and does not wait. */
  void sendUpTo(double share);

  /** A condition that holds once the output shows that the flow has gone on after now. */
  Callable<Boolean> news();

  /** Sends the rest, waits for the flow to settle, and compares all output with the answer. */
  void check(SoftAssertions softly) throws Exception;
}
