package io.refinery.runner.script;

import io.refinery.contracts.job.Memory;
import io.refinery.engine.row.Row;
import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/**
 * The sandboxes of this process. A row has one to itself, so a script that loops holds up no other
 * thread. There are as many as were lately needed at once.
 */
final class Sandboxes {
  private static final Duration IDLE = Duration.ofMinutes(2);
  static final Sandboxes SHARED = new Sandboxes();

  private record Idle(Sandbox sandbox, long since) {}

  private final Map<Memory, Deque<Idle>> idle = new ConcurrentHashMap<>();

  private Sandboxes() {
    sweepLater();
  }

  Reply run(Program program, Row row) {
    try {
      return attempt(program, row);
    } catch (IOException first) {
      // A process that was ended from outside is no fault of the row.
      try {
        return attempt(program, row);
      } catch (IOException second) {
        return Reply.failed(
            program.time().toNanos(), "the process for scripts cannot run: " + second.getMessage());
      }
    }
  }

  private Reply attempt(Program program, Row row) throws IOException {
    Deque<Idle> waiting =
        idle.computeIfAbsent(program.memory(), memory -> new ConcurrentLinkedDeque<>());
    Idle last = waiting.pollFirst();
    while (last != null && !last.sandbox.isUsable()) {
      last = waiting.pollFirst();
    }
    Sandbox sandbox = last == null ? new Sandbox(program.memory()) : last.sandbox;
    boolean inStep = false;
    try {
      Reply reply = sandbox.run(program, row);
      inStep = sandbox.isUsable();
      return reply;
    } finally {
      if (inStep) {
        waiting.addFirst(new Idle(sandbox, System.nanoTime()));
      } else {
        sandbox.end();
      }
    }
  }

  private void sweepLater() {
    CompletableFuture.delayedExecutor(IDLE.toSeconds(), TimeUnit.SECONDS).execute(this::sweep);
  }

  private void sweep() {
    for (Deque<Idle> waiting : idle.values()) {
      for (Idle each : List.copyOf(waiting)) {
        if (System.nanoTime() - each.since > IDLE.toNanos() && waiting.remove(each)) {
          each.sandbox.end();
        }
      }
    }
    sweepLater();
  }
}
