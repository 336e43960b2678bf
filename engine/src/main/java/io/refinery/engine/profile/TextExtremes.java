package io.refinery.engine.profile;

import io.refinery.engine.inference.TextCensus;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Order;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The least and the greatest of a column of text, by the numbers, times or addresses that it mostly
 * spells. Both are null where their order would be a guess.
 *
 * @param exact false where they are only those of a sample
 */
record TextExtremes(@Nullable Object min, @Nullable Object max, boolean exact) {
  /** So many values, at even steps, say what a column spells. */
  private static final int TRIED = 500;

  private record Placed(String text, Object place) {}

  static TextExtremes of(Column column, Distribution found) {
    Object first = found.totals().min(Kind.TEXT);
    Object last = found.totals().max(Kind.TEXT);
    Finding finding = column.finding() == null ? census(found.sample()) : column.finding();
    if (!(finding instanceof Finding.Ordered known)) {
      return new TextExtremes(null, null, true);
    }
    List<Placed> placed = new ArrayList<>();
    for (Object value :
        Stream.concat(Stream.of(first, last), found.sample().stream().map(ValueCount::value))
            .toList()) {
      Object place = known.order().read(value);
      if (place instanceof Failure) {
        return new TextExtremes(null, null, true);
      } else if (value instanceof String text && place != null && !(place instanceof String)) {
        placed.add(new Placed(text, place));
      }
    }
    if (placed.isEmpty()) {
      return new TextExtremes(first, last, true);
    }
    Comparator<Placed> order =
        Comparator.comparing(Placed::place, Order::compare).thenComparing(Placed::text);
    String min = Collections.min(placed, order).text;
    String max = Collections.max(placed, order).text;
    // Texts of one width, as most timestamps are, have their exact extremes among the totals.
    return new TextExtremes(min, max, found.isExact() || (min.equals(first) && max.equals(last)));
  }

  private static Finding census(List<ValueCount> values) {
    TextCensus census = new TextCensus();
    for (int at = 0; at < values.size(); at += values.size() / TRIED + 1) {
      if (values.get(at).value() instanceof String text) {
        census.add(text, values.get(at).count());
      }
    }
    return census.finding();
  }
}
