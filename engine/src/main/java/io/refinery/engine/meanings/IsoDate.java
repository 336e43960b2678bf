package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.TimeText;
import java.time.LocalTime;
import java.time.temporal.Temporal;

@Means(
    name = "date",
    help = "A date or a timestamp, typed or in ISO form.",
    valid = {"2026-01-31", "2026-01-31T09:30:00Z"},
    invalid = {"31/01/2026", "2026-02-30", "09:30"},
    rank = 7)
final class IsoDate implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    Object time = cell.value() instanceof String text ? TimeText.parse(text) : cell.value();
    return time instanceof Temporal && !(time instanceof LocalTime);
  }
}
