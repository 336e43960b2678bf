package io.refinery.contracts.job;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;

/** What the process of one run may use. */
public record JobRuntime(
    @Param(value = "The largest heap.", otherwise = "512m") Memory memory,
    @Param(value = "The processors that the process takes itself to have.", otherwise = "1")
        int threads,
    Node.Mapping node) {

  private static final int MOST_THREADS = 64;

  public JobRuntime {
    if (threads < 1 || threads > MOST_THREADS) {
      throw new Refusal(
          node.nearest("threads").span(), "threads is a number from 1 to " + MOST_THREADS, null);
    }
  }
}
