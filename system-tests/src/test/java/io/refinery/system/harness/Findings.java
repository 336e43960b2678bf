package io.refinery.system.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a checker has found wrong: how often of each kind, with the first few cases and the last.
 */
public final class Findings {
  private static final int EXAMPLES = 6;

  private final Map<String, Long> counts = new TreeMap<>();
  private final Map<String, List<Object>> examples = new TreeMap<>();

  public synchronized void add(String kind, Object example) {
    counts.merge(kind, 1L, Long::sum);
    List<Object> kept = examples.computeIfAbsent(kind, none -> new ArrayList<>());
    if (kept.size() == EXAMPLES) {
      kept.remove(EXAMPLES - 1);
    }
    kept.add(example);
  }

  public synchronized Map<String, Long> counts() {
    return new TreeMap<>(counts);
  }

  /** A line for each kind, so none if all is well. */
  public synchronized List<String> lines() {
    return counts.keySet().stream()
        .map(kind -> "%,d %s, such as %s".formatted(counts.get(kind), kind, examples.get(kind)))
        .toList();
  }
}
