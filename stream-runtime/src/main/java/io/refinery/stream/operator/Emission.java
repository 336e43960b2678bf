package io.refinery.stream.operator;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call of an operator, with what the steps below have made of each row that it emitted. */
public final class Emission implements Attempt {
  private final OperatorCall call;
  private final List<PlanRunner.Run> runs;

  Emission(OperatorCall call, List<PlanRunner.Run> runs) {
    this.call = call;
    this.runs = runs;
  }

  @Override
  public @Nullable String failure() {
    for (PlanRunner.Run run : runs) {
      if (run.failure() != null) {
        return run.failure();
      }
    }
    return null;
  }

  /** Changes the operator's state, and sets its rows off. */
  public void keep(Consumer<PlanRunner.Run> setOff) {
    call.keep();
    runs.forEach(setOff);
  }

  OperatorCall call() {
    return call;
  }

  Emission withFailureAsReject() {
    runs.forEach(PlanRunner.Run::withFailureAsReject);
    return this;
  }
}
