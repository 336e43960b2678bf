package io.refinery.engine.aggregate;

import io.refinery.engine.row.Row;
import io.refinery.engine.step.KeyState;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.value.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An aggregate with {@code into} on a topic: each row carries its group's values so far. */
public record RunningConstants(Grouping grouping, Summary summary, String name)
    implements KeyedAction {
  @Override
  public byte[] key(Row row) {
    Window.Span span = spanOf(row);
    return span == null ? grouping.key(row) : Grouping.key(grouping.key(row), span);
  }

  @Override
  public Outcome apply(Row row, KeyState state) {
    if (grouping.moment(row) instanceof Failure failure) {
      return new Outcome.Rejected(grouping.time().name(), failure.reason());
    }
    Window.Span span = spanOf(row);
    byte[] label = span == null ? grouping.label(row) : Grouping.label(grouping.label(row), span);
    List<@Nullable Object> values = new ArrayList<>();
    Outcome outcome = RunningSummary.count(summary, row, grouping.row(label, 1), state, values);
    return outcome == Outcome.KEEP
        ? new Outcome.Rows(List.of(summary.inform(row, name, values)))
        : outcome;
  }

  @Override
  public String fingerprint() {
    return "into " + grouping.fingerprint();
  }

  private Window.@Nullable Span spanOf(Row row) {
    return grouping.moment(row) instanceof Instant moment
        ? Objects.requireNonNull(grouping.window()).around(moment).get(0)
        : null;
  }
}
