package io.refinery.engine.steps.reference;

import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.privacy.Observations;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one input of a join, which are null in a row without a match there. Where no
 * schema names them, they are those that the input's rows have been seen to have.
 */
final class SeenColumns {
  /** Records with ever-new names must not make every unmatched row wide. */
  private static final int MOST = 1_000;

  private final Observations.@Nullable Subject seen;
  private final Shape known;
  private final PerShape<Boolean> noted = new PerShape<>(this::note);
  private volatile Listed listed;

  private record Listed(int seen, Shape shape) {}

  SeenColumns(Scope scope, InputColumns.Side input, String side, boolean isNeeded) {
    known = Shape.of(input.sureColumns().stream().map(Column::name).toList());
    listed = new Listed(0, known);
    seen =
        isNeeded && !input.rowSchema().isClosed()
            ? HiddenColumns.of(scope).observations().about(side + " columns of " + scope.id())
            : null;
  }

  void see(Row row) {
    if (seen != null) {
      var unused = noted.of(row.shape());
    }
  }

  Shape shape() {
    if (seen != null && seen.names().size() != listed.seen) {
      List<String> names = new ArrayList<>(seen.names());
      int count = names.size();
      names.sort(Comparator.comparingInt(seen::get).thenComparing(Comparator.naturalOrder()));
      names.addAll(known.names());
      Set<String> folded = new HashSet<>();
      names.removeIf(name -> !folded.add(Text.fold(name)));
      listed = new Listed(count, Shape.of(names));
    }
    return listed.shape;
  }

  private boolean note(Shape shape) {
    for (int position = 0; seen != null && position < shape.size(); position++) {
      if (!seen.has(shape.name(position)) && seen.names().size() < MOST) {
        seen.count(shape.name(position), position, position, position);
      }
    }
    return true;
  }
}
