package io.refinery.engine.aggregate;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Output;
import io.refinery.engine.step.Walk;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a summary of each row's group so far. The state is the count of rows and the accumulators.
 */
public record RunningSummary(Summary summary, List<Output> outputs) implements Walk.Move {
  @Override
  public Outcome apply(Row row, byte[] order, KeyState state) {
    List<@Nullable Object> arguments = new ArrayList<>();
    Outcome outcome = summary.read(row, arguments);
    if (outcome != Outcome.KEEP) {
      return outcome;
    }
    Accumulators accumulators = new Accumulators(summary.measures());
    long place = 0;
    byte[] stored = state.get();
    if (stored != null) {
      ByteSource written = new ByteSource(stored);
      place = written.number();
      accumulators.merge(written);
    }
    accumulators.add(arguments, place);
    List<@Nullable Object> values = new ArrayList<>();
    outcome = summary.evaluate(row, accumulators.results(), values);
    if (outcome == Outcome.KEEP) {
      ByteSink written = new ByteSink(64).putNumber(place + 1);
      accumulators.write(written);
      state.put(written.toArray());
      for (int i = 0; i < values.size(); i++) {
        outputs.get(i).set(row, values.get(i));
      }
    }
    return outcome;
  }
}
