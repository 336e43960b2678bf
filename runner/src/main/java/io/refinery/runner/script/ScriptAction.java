package io.refinery.runner.script;

import io.refinery.contracts.Limits;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;

/** Has a sandbox run a script on each row. */
record ScriptAction(Program program, ScriptOutputs outputs) implements RowAction {
  @Override
  public Outcome apply(Row row) {
    Reply reply = program.onStream() ? runInTime(row) : Sandboxes.SHARED.run(program, row);
    return reply.failure() == null
        ? outputs.write(row, reply.rows())
        : outputs.fail(row, reply.failure());
  }

  private Reply runInTime(Row row) {
    ScriptTime time = ScriptTime.ofThisThread();
    if (time.isUsedUpFor(row.origin())) {
      return Reply.failed(
          0,
          "scripts have taken more than the limit of %ss on this record"
              .formatted(Limits.RECORD_SCRIPT_TIME.toSeconds()));
    }
    long start = System.nanoTime();
    Reply reply = Sandboxes.SHARED.run(program, row);
    time.add(System.nanoTime() - start, reply.nanos());
    return reply;
  }
}
