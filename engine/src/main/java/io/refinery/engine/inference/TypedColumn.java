package io.refinery.engine.inference;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.PlainScalars;
import io.refinery.engine.value.ScalarSink;
import io.refinery.engine.value.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A source's column with the type that it is read as.
 *
 * @param conversion how its texts become values, or null where they stay text
 * @param nulls the texts that the source's options call null
 * @param values how many values it has that are not null
 * @param losses for each type that text can be inferred to have, how many values it would lose
 */
public record TypedColumn(
    Column column,
    @Nullable Conversion conversion,
    Set<String> nulls,
    long values,
    Map<Type, Long> losses) {

  /** The value of a text. One that does not fit stays text, for the flow to reject. */
  public @Nullable Object read(String text) {
    if (!nulls.isEmpty() && nulls.contains(text)) {
      return null;
    } else if (conversion == null) {
      return text;
    }
    Object value = conversion.apply(text);
    if (value instanceof Failure) {
      return Form.isNotANumber(Text.strip(text)) ? null : text;
    }
    return value;
  }

  /** Gives a sink what {@link #read} would give, or else gives it nothing and answers false. */
  public boolean readInto(byte[] utf8, int from, int to, ScalarSink sink) {
    if (!nulls.isEmpty()) {
      return false;
    } else if (conversion != null) {
      return PlainScalars.read(conversion, utf8, from, to, sink);
    }
    sink.text(utf8, from, to);
    return true;
  }

  /** The types that hold every value. */
  public List<Type> possibleTypes() {
    return losses.keySet().stream().filter(type -> Objects.equals(losses.get(type), 0L)).toList();
  }

  /** The step that does the same to the column under {@code types: lock_all}, if one is needed. */
  public @Nullable String step() {
    if (conversion == null) {
      return null;
    }
    String step = "{op: convert, column: " + Json.write(column.name()) + ", to: " + column.type();
    if (conversion.numbers() != NumberText.PLAIN) {
      step += ", decimal_mark: " + Json.write(conversion.numbers().mark());
    } else if (!conversion.formats().isEmpty()) {
      step +=
          ", format: " + Json.write(conversion.formats().stream().map(String::valueOf).toList());
    }
    return step + "}";
  }
}
