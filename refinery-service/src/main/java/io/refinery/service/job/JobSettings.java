package io.refinery.service.job;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.job.Memory;

/**
 * What an operator allows the jobs of one instance.
 *
 * @param atOnce how many runs it takes at a time; with 0 it leaves them to other instances
 * @param mostMemory the largest heap that a job may ask for
 */
public record JobSettings(int atOnce, Memory mostMemory) {
  void requireRoomFor(Job job) {
    if (job.runtime().memory().megabytes() > mostMemory.megabytes()) {
      throw new Refusal(
          job.node().nearest("runtime", "memory").span(),
          "this server gives a run at most " + mostMemory + " of memory",
          "ask for less, or raise its setting refinery.jobs.most-memory");
    }
  }
}
