package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ObjectValue;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.ValueSize;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lists and objects that an expression builds, as in {@code [1, 2]} and {@code {a: 1}}. */
final class Literals {
  private Literals() {}

  static Term list(List<Term> items) {
    Column item =
        items.stream()
            .filter(each -> !each.isNull())
            .map(each -> each.as(Contents.ITEM))
            .reduce(Column::or)
            .orElse(new Column(Contents.ITEM, Type.ANY));
    return of(Type.LIST, items, cells -> ListValue.of(Arrays.asList(cells)))
        .holding(Contents.ofItems(item));
  }

  /** Takes pairs of a name and its value. */
  static Term object(List<Term> pairs) {
    List<String> names = new ArrayList<>();
    List<Term> values = new ArrayList<>();
    List<Column> fields = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      String name = String.valueOf(pairs.get(i).constantValue());
      if (!seen.add(Text.fold(name))) {
        throw pairs
            .get(i)
            .place()
            .refusal(Values.quote(name) + " is named twice", "names must differ in more than case");
      }
      names.add(name);
      values.add(pairs.get(i + 1));
      fields.add(pairs.get(i + 1).as(name));
    }
    return of(Type.OBJECT, values, cells -> ObjectValue.of(names, cells))
        .holding(Contents.ofFields(fields, RowSchema.Extent.COMPLETE));
  }

  private static Term of(
      Type type, List<Term> parts, Function<@Nullable Object[], Object> building) {
    Evaluator[] evaluators = parts.stream().map(Term::evaluator).toArray(Evaluator[]::new);
    return Term.derived(
        type,
        parts,
        row -> {
          @Nullable Object[] cells = new Object[evaluators.length];
          for (int i = 0; i < cells.length; i++) {
            cells[i] = evaluators[i].evaluate(row);
            if (cells[i] instanceof Failure) {
              return cells[i];
            }
          }
          return ValueSize.bounded(building.apply(cells));
        });
  }
}
