package io.refinery.engine.dplyr;

import io.refinery.engine.expression.Term;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.OrderKey;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order of rows or groups: text by code point, and NA last in both directions. */
record Ordering(List<Key> keys) {
  record Key(Term term, boolean descending) {
    static Key of(Syntax syntax, Translator translator) {
      return syntax.calls("desc", 1)
          ? of(syntax.operand(0), translator).reversed()
          : new Key(translator.term(syntax), false);
    }

    Key reversed() {
      return new Key(term, !descending);
    }

    /** This key for sorting, where NaN goes with NA, unlike in groups. */
    Key sortable() {
      return new Key(
          term.map(term.type(), value -> Coercion.isMissing(value) ? null : value), descending);
    }
  }

  /** Why the row has no place, if it has none. */
  @Nullable Failure write(Row row, ByteSink out) {
    Failure first = null;
    for (Key key : keys) {
      Object value = key.term.evaluate(row);
      if (value instanceof Failure failure) {
        first = first == null ? failure : first;
      }
      OrderKey.write(value instanceof Failure ? null : value, key.descending, out);
    }
    return first;
  }

  byte[] bytes(Row row) {
    ByteSink out = new ByteSink(32);
    write(row, out);
    return out.toArray();
  }

  Ordering then(List<Key> more) {
    return new Ordering(Stream.concat(keys.stream(), more.stream()).toList());
  }
}
