package io.refinery.engine.aggregate;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.expression.Call;
import io.refinery.engine.expression.Place;
import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.MadeRow;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.SlotState;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.step.WrittenRow;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The second half of an aggregate of change events. It emits a group's row whenever that changes,
 * and deletes it when the group's last row has gone.
 */
public record CurrentFigures(Grouping grouping, Summary summary, RowSchema rowSchema)
    implements Operator {
  private static final long LABEL = 1;
  private static final long LAST_EMITTED = 2;

  /** The key of the one row in all, and of the group of null. A delete needs one. */
  private static final String NO_GROUP = "null";

  /** What an aggregate of change events allows in its values. */
  public record Rules(Grouping grouping) implements Summary.Rules {
    @Override
    public Term column(String name, Place place) {
      return grouping.column(name, place);
    }

    @Override
    public void keeps(Call call) {
      if (call.scope().isStream() && !RetractableFigures.canKeep(call)) {
        throw call.place()
            .refusal(
                "on a topic, "
                    + call.name()
                    + " would have to go through all rows of its group at each change",
                "keep a copy of the table with mode: upsert, and aggregate that in a job");
      }
    }

    @Override
    public void calls(Call call) {
      AggregateFunction.requireRetractable(call, "a row that is changed or deleted");
      if (Set.of("first", "last", "list").contains(call.name())) {
        throw call.place()
            .refusal(
                "a table's rows have no order for " + call.name() + " to go by", "use min or max");
      }
    }
  }

  @Override
  public byte[] key(Row row, int input) {
    return GroupChange.of(row).group().array();
  }

  @Override
  public String fingerprint() {
    return "figures of " + grouping.fingerprint() + " " + summary.figures();
  }

  @Override
  public MadeRow.Kind makes() {
    return MadeRow.Kind.GROUP;
  }

  /** The step before has seen to it that nothing is counted twice. */
  @Override
  public boolean takesRowsAgain() {
    return true;
  }

  @Override
  public Outcome process(Row row, int input, OperatorContext context) {
    GroupChange change = GroupChange.of(row);
    SlotState slots = context.slots();
    RetractableFigures figures = new RetractableFigures(summary, context);
    change.out().forEach(each -> figures.change(each.arguments(), 0, -1));
    if (figures.rows() == 0 && !change.in().isEmpty()) {
      slots.put(LABEL, change.in().get(0).label());
    }
    change.in().forEach(each -> figures.change(each.arguments(), 0, 1));
    figures.save();
    if (!change.isFollowed()) {
      emit(figures, context);
    }
    return Outcome.HELD;
  }

  @Override
  public Outcome restore(Row written) {
    return WrittenRow.retype(
        written, rowSchema, "the group's row was made without this value; discard it");
  }

  @Override
  public WholeAction bounded() {
    return (workspace, onward) -> new FinalFigures(grouping, summary, workspace, onward);
  }

  private void emit(RetractableFigures figures, OperatorContext context) {
    SlotState slots = context.slots();
    byte[] label = requireNonNull(slots.get(LABEL));
    byte[] last = slots.get(LAST_EMITTED);
    List<@Nullable Object> results = figures.results();
    MadeRow now = summary.rowOf(grouping, rowSchema, label, value -> results, 0, null);
    Object group = Objects.requireNonNullElse(now.group(), NO_GROUP);
    MadeRow.Revision revision =
        last == null
            ? null
            : new MadeRow.Revision(0, List.of(rowOf(last, now.row().origin())), null);
    if (figures.rows() == 0 && !grouping.rowSchema().columns().isEmpty()) {
      slots.put(LABEL, null);
      slots.put(LAST_EMITTED, null);
      if (revision != null) {
        context.emit(new MadeRow(revision.replaced().get(0), Outcome.DROP, 0, group, null));
      }
    } else if (now.outcome() != Outcome.KEEP) {
      context.emit(new MadeRow(now.row(), now.outcome(), 0, group, null));
    } else {
      byte[] written = KeptValues.encode(now.row().toObject());
      if (!Arrays.equals(written, last)) {
        slots.put(LAST_EMITTED, written);
        context.emit(new MadeRow(now.row(), Outcome.KEEP, 0, group, revision));
      }
    }
  }

  private static Row rowOf(byte[] written, Origin origin) {
    Map<String, @Nullable Object> values = ValueCodec.readObject(new ByteSource(written));
    return Row.of(Shape.of(List.copyOf(values.keySet())), new ArrayList<>(values.values()), origin);
  }
}
