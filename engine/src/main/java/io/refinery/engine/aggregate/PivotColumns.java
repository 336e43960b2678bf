package io.refinery.engine.aggregate;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Literal;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that one run of a pivot makes: those listed, or one for each value that turns up. */
public final class PivotColumns {
  private final Slot source;
  private final boolean listed;
  private final int room;
  private final Span span;
  private final Map<Bytes, Integer> positions = new HashMap<>();
  private final List<String> names = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private long nameLength;

  /**
   * Starts with the listed columns, if there are any.
   *
   * @param kept the columns that stand before these
   * @param span where the flow names the source
   */
  public PivotColumns(Slot source, @Nullable List<Literal> values, RowSchema kept, Span span) {
    this.source = source;
    this.span = span;
    listed = values != null;
    room = Limits.COLUMNS - kept.columns().size();
    kept.names().forEach(name -> taken.add(Text.fold(name)));
    for (Literal each : Objects.requireNonNullElse(values, List.<Literal>of())) {
      // As it was typed, so that 007 is not taken for 7.
      boolean spelt =
          each.node() instanceof Node.Scalar scalar && scalar.text().matches("[+0][0-9]+");
      Object value = spelt ? each.as(Type.STRING) : each.value();
      if (positions.putIfAbsent(key(value), names.size()) != null) {
        throw new Refusal(
            each.node().span(), Values.quote(value) + " is listed twice", "remove one");
      }
      addName(value == null ? null : Values.text(value));
    }
  }

  public List<String> names() {
    return List.copyOf(names);
  }

  boolean takes(Row row) {
    return !listed || positions.containsKey(key(source.get(row)));
  }

  int positionFor(Row row) {
    return positions.computeIfAbsent(key(source.get(row)), key -> addName(source.text(row)));
  }

  private int addName(@Nullable String text) {
    String wanted = text == null ? "null" : text.isEmpty() ? "empty" : text;
    nameLength += wanted.length();
    if (names.size() == room || nameLength > Limits.RECORD_BYTES) {
      throw new Refusal(
          span,
          "the values of \""
              + source.name()
              + "\" make a wider row than the limit of "
              + Limits.COLUMNS
              + " columns, or "
              + (Limits.RECORD_BYTES >> 20)
              + " MiB of names",
          "list the wanted ones under names, or put merge_rare before this step");
    }
    String name = wanted;
    for (int repeat = 2; !taken.add(Text.fold(name)); repeat++) {
      name = wanted + "_" + repeat;
    }
    names.add(name);
    return names.size() - 1;
  }

  private static Bytes key(@Nullable Object value) {
    return new Bytes(
        Keys.of(Collections.singletonList(value == null ? null : Keys.composed(value)), false));
  }
}
