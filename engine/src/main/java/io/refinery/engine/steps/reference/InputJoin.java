package io.refinery.engine.steps.reference;

import io.refinery.engine.dataset.JoinKey;
import io.refinery.engine.dataset.KeyRule;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.OperatorContext;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.TimeColumn;
import io.refinery.engine.step.WrittenRow;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the joins of two inputs share: their keys, their times, and which rows remain. */
abstract class InputJoin implements Operator {
  static final int OWN = 0;
  static final int OTHER = 1;

  /** Where the rows go that match nothing, as a key is null. No key's encoding begins with this. */
  private static final byte[] NO_KEY = {-3};

  final Sides sides;

  /**
   * A join of two inputs, checked.
   *
   * @param keys by input, as are the times, of which there may be none
   * @param recovers whether a row whose time cannot be read counts as having no match
   * @param rowSchema of the rows that leave
   */
  record Sides(
      Join.Kind type,
      List<JoinKey> keys,
      List<TimeColumn> times,
      JoinTime range,
      InputColumns columns,
      boolean recovers,
      RowSchema rowSchema) {}

  InputJoin(Sides sides) {
    this.sides = sides;
  }

  /** Takes a row that has its keys and its time. */
  abstract Outcome match(Row row, int input, Instant time, OperatorContext context);

  @Override
  public final byte[] key(Row row, int input) {
    sides.columns.see(row, input);
    return Objects.requireNonNullElse(sides.keys.get(input).of(row), NO_KEY);
  }

  @Override
  public final Outcome process(Row row, int input, OperatorContext context) {
    sides.columns.see(row, input);
    TimeColumn column = sides.times.isEmpty() ? null : sides.times.get(input);
    Instant time = column == null ? Instant.EPOCH : column.of(row);
    if (column != null && time == null && column.slot().get(row) != null && !sides.recovers) {
      return column.reject(row);
    } else if (time != null && sides.keys.get(input).isIn(row)) {
      return match(row, input, time, context);
    }
    long at = time == null ? context.watermark(input) : time.toEpochMilli();
    return emitUnmatched(row, input, at, context) ? Outcome.HELD : Outcome.DROP;
  }

  @Override
  public final Outcome restore(Row written) {
    Outcome outcome = sides.columns.checkWritten(written);
    return outcome == Outcome.KEEP ? WrittenRow.retype(written, sides.rowSchema, null) : outcome;
  }

  @Override
  public final Outcome tryAlone(Row row, @Nullable Row other) {
    if (other != null) {
      sides.columns.see(other, OTHER);
    }
    return new Outcome.Rows(
        List.of(sides.columns.joined(row, onlyFilters() ? null : other, 0).row()));
  }

  /** What both sides go by. */
  final String meaning() {
    List<String> names = new ArrayList<>();
    sides.keys.forEach(key -> names.addAll(key.names()));
    sides.times.forEach(time -> names.add(time.name()));
    KeyRule rule = sides.keys.get(OWN).rule();
    return Json.write(names.stream().map(Text::fold).toList())
        + " "
        + rule.ignoreCase()
        + " "
        + rule.ignoreSpaces();
  }

  final Outcome late(int input, String why) {
    return new Outcome.Late(sides.times().get(input).name(), "the row is late: " + why);
  }

  final boolean onlyFilters() {
    return sides.type == Join.Kind.SEMI || sides.type == Join.Kind.ANTI;
  }

  /** Says whether this type of join keeps such a row. */
  final boolean emitUnmatched(Row row, int input, long time, OperatorContext context) {
    boolean keeps = keepsUnmatched(input);
    if (keeps) {
      context.emit(
          input == OWN ? sides.columns.joined(row, null, time) : sides.columns.alone(row, time));
    }
    return keeps;
  }

  final boolean keepsUnmatched(int input) {
    return switch (sides.type) {
      case LEFT, ANTI -> input == OWN;
      case RIGHT -> input == OTHER;
      case FULL -> true;
      case INNER, SEMI -> false;
    };
  }
}
