package io.refinery.engine.meaning;

import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A meaning that is a list of values, each with a label. */
public final class Labels implements Rule {
  private final Map<String, String> labels = new HashMap<>();
  private final boolean ignoreCase;

  public Labels(Map<String, String> labelsByValue, boolean ignoreCase) {
    this.ignoreCase = ignoreCase;
    labelsByValue.forEach((value, label) -> labels.putIfAbsent(folded(value), label));
  }

  public @Nullable String labelOf(Cell cell) {
    String label = labels.get(folded(cell.text()));
    return label != null ? label : labels.get(folded(Keys.canonical(cell.value())));
  }

  @Override
  public boolean accepts(Cell cell) {
    return labelOf(cell) != null;
  }

  private String folded(String text) {
    return ignoreCase ? Text.fold(text) : Text.composed(text);
  }
}
