package io.refinery.engine.step;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What lets a step that needs whole groups run on a topic: each group is of one window above. */
public final class PerWindow {
  public static final String LATE = "the row is late: the other rows of its window have gone on";

  /** The windows above do all the waiting. */
  private static final WaitSettings NONE =
      new WaitSettings(Duration.ZERO, Duration.ZERO, Duration.ZERO, false);

  private PerWindow() {}

  /** Null unless the step is on a topic, below windows, and groups by their start. */
  public static @Nullable EventTime timeOf(Scope scope, @Nullable List<ColumnName> by) {
    if (!scope.isStream() || !scope.footprints().upstream().hasWindows() || by == null) {
      return null;
    }
    return by.stream()
        .filter(name -> name.text().equalsIgnoreCase(TimeColumn.WINDOW_START))
        .map(name -> EventTime.of(TimeColumn.of(scope, name), NONE, Duration.ZERO))
        .findFirst()
        .orElse(null);
  }

  /** The fix for a step that is refused on a topic, given the one that does without windows. */
  public static String orElse(Scope scope, String fix) {
    return scope.footprints().upstream().hasWindows()
        ? "add window_start to by, and it runs on each window's rows"
        : fix;
  }
}
