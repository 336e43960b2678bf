package io.refinery.runner.script;

import io.refinery.contracts.job.Memory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A script as a sandbox is given it.
 *
 * @param id tells it from every other in this process, so that a sandbox is sent it only once
 */
record Program(
    long id,
    String code,
    Map<String, Object> constants,
    Duration time,
    Memory memory,
    boolean onStream) {
  private static final AtomicLong IDS = new AtomicLong();

  Program(
      String code, Map<String, Object> constants, Duration time, Memory memory, boolean onStream) {
    this(IDS.incrementAndGet(), code, constants, time, memory, onStream);
  }
}
