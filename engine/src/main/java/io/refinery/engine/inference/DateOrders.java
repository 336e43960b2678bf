package io.refinery.engine.inference;

import io.refinery.engine.value.DateSpellings;
import io.refinery.engine.value.TimePattern;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The formats, other than ISO's, that fit every date of a column so far. */
final class DateOrders {
  private final List<TimePattern> fitting = new ArrayList<>(DateSpellings.formats());
  private long leadOfNearYears;

  void add(String text) {
    fitting.removeIf(format -> format.parse(text) == null);
    leadOfNearYears += DateSpellings.hasNearYear(text) ? 1 : -1;
  }

  void narrowTo(DateOrders other) {
    fitting.retainAll(other.fitting);
    leadOfNearYears += other.leadOfNearYears;
  }

  List<TimePattern> fitting() {
    return List.copyOf(fitting);
  }

  /** The one way to read the column, or null. "May" fits two formats, which agree. */
  @Nullable TimePattern settled() {
    boolean named = !fitting.isEmpty() && fitting.get(0).toString().contains("MMM");
    return (fitting.size() == 1 || named) && !areFarOff() ? fitting.get(0) : null;
  }

  /** Build numbers such as 10.2.3300 have the shape of dates. */
  boolean areFarOff() {
    return leadOfNearYears < 0;
  }
}
