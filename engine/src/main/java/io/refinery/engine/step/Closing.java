package io.refinery.engine.step;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How the rows that a step leaves in one shape turn back into rows with a holder in one column. */
final class Closing {
  /** Closes a row that was opened, and leaves the result in a row that may be the same. */
  @FunctionalInterface
  interface Closer {
    Outcome close(Row opened, Row into);
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Columns(Shape shape, int[] positions) {}

  private final int[] inside;
  private final int holder;
  private final int place;
  private final Columns asLeft;
  private final Columns withHolder;

  /** Any column that the row had before stays outside, whatever it is called. */
  Closing(Shape before, Shape after, String holderName, Predicate<String> isInside) {
    int former = before.find(holderName);
    String name = former == Shape.ABSENT ? holderName : before.name(former);
    Set<String> outside = new HashSet<>(before.names());
    Map<Boolean, List<Integer>> sides =
        IntStream.range(0, after.size())
            .boxed()
            .collect(
                Collectors.partitioningBy(
                    at -> !outside.contains(after.name(at)) && isInside.test(after.name(at))));
    inside = requireNonNull(sides.get(true)).stream().mapToInt(Integer::intValue).toArray();
    List<Integer> positions = new ArrayList<>(requireNonNull(sides.get(false)));
    List<String> names = new ArrayList<>(positions.stream().map(after::name).toList());
    asLeft = columns(before, names, positions);
    int kept = names.indexOf(name);
    holder = kept < 0 ? Shape.ABSENT : positions.get(kept);
    int otherwise = former == Shape.ABSENT ? names.size() : Math.min(former, names.size());
    place = kept >= 0 ? kept : inside.length > 0 ? inside[0] : otherwise;
    if (kept < 0) {
      names.add(place, name);
      positions.add(place, Shape.ABSENT);
    }
    withHolder = kept < 0 ? columns(before, names, positions) : asLeft;
  }

  /** Closes whichever rows a step made of an opened copy of this one. */
  static Outcome all(Row row, Row opened, Outcome outcome, Closer closer) {
    if (outcome instanceof Outcome.Rows many) {
      for (Row made : many.rows()) {
        if (closer.close(made, made) instanceof Outcome.Rejected rejected) {
          return rejected;
        }
      }
    }
    return outcome == Outcome.KEEP ? closer.close(opened, row) : outcome;
  }

  /** The positions of the columns that go into the holder. The caller leaves them alone. */
  int[] inside() {
    return inside;
  }

  /** Where the holder's own column still stands, or {@link Shape#ABSENT}. */
  int holder() {
    return holder;
  }

  /** Takes the insides away, and leaves the holder as the step left it. */
  Outcome leave(Row opened, Row into) {
    into.takeFrom(opened, asLeft.shape, asLeft.positions);
    return Outcome.KEEP;
  }

  /** Takes the insides away, and gives the holder this value. */
  Outcome put(Row opened, Row into, @Nullable Object value) {
    into.takeFrom(opened, withHolder.shape, withHolder.positions);
    into.set(place, value);
    return Outcome.KEEP;
  }

  /** Rows that end with the columns they had keep their shape, which later steps already know. */
  private static Columns columns(Shape before, List<String> names, List<Integer> positions) {
    return new Columns(
        names.equals(before.names()) ? before : Shape.of(names),
        positions.stream().mapToInt(Integer::intValue).toArray());
  }
}
