package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.ListValue;
import io.refinery.engine.value.ListWork;
import io.refinery.engine.value.RawJson;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An expression of one item of a list, such as {@code i -> i.qty * i.price}.
 *
 * @param level how many others it stands inside
 */
public record Lambda(Term body, int level) {
  /** Takes what each item gives, and makes a result of it. One serves one list. */
  public interface Fold {
    /** Says whether more items are wanted. The value is never a failure. */
    boolean add(@Nullable Object cell, @Nullable Object value);

    @Nullable Object result();
  }

  /** The term that stands for the item in a lambda at this level. */
  static Term item(int level, Column known) {
    return Term.of(Type.ANY, row -> RawJson.valueOf(ListWork.current().item(level)))
        .describedBy(known);
  }

  /** This lambda, held to giving true, false or null. */
  public Lambda asCondition() {
    return new Lambda(body.asCondition(), level);
  }

  /** A term that goes through a list's items. Null gives null, and the first failure ends it. */
  public Term over(Term list, Type type, Supplier<Fold> folds) {
    Evaluator lists = Accepts.of(List.class).admit(list).evaluator();
    return Term.of(
        type,
        row -> {
          Object value = lists.evaluate(row);
          return value instanceof List<?> items ? fold(items, row, folds.get()) : value;
        });
  }

  private @Nullable Object fold(List<?> items, Row row, Fold fold) {
    ListWork work = ListWork.enter();
    // A meaning's rule is an expression of its own, whose levels start anew.
    Object outer = work.item(level);
    try {
      for (Object cell : ListValue.cellsOf(items)) {
        work.setItem(level, cell);
        Object value = work.allows(1) ? body.evaluate(row) : ListWork.TOO_MUCH;
        if (value instanceof Failure) {
          return value;
        } else if (!fold.add(cell, value)) {
          break;
        }
      }
      // try(…) must not turn the limit into a wrong result.
      return work.allows(0) ? fold.result() : ListWork.TOO_MUCH;
    } finally {
      work.setItem(level, outer);
      work.leave();
    }
  }
}
