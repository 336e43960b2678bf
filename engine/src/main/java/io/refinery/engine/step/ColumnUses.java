package io.refinery.engine.step;

import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which names a flow mentions, and how. It is whole once the last step is compiled. */
public final class ColumnUses {
  private final Set<String> named = new HashSet<>();
  private final Set<String> declared = new HashSet<>();
  private final Set<String> made = new HashSet<>();
  private final Set<String> renamed = new HashSet<>();
  private final Map<String, List<String>> formerNames = new HashMap<>();

  void name(String column) {
    named.add(Text.fold(column));
  }

  /** The source declares it. */
  public void declare(String column) {
    name(column);
    declared.add(Text.fold(column));
  }

  void make(String column) {
    name(column);
    made.add(column);
  }

  /** One step gives these old names those new ones. */
  public void rename(List<String> from, List<String> to) {
    Map<String, List<String>> next = new HashMap<>();
    for (int i = 0; i < from.size(); i++) {
      List<String> former = new ArrayList<>(formerNames(from.get(i)));
      former.add(from.get(i));
      next.put(Text.fold(to.get(i)), List.copyOf(former));
      renamed.add(Text.fold(from.get(i)));
    }
    from.forEach(name -> formerNames.remove(Text.fold(name)));
    formerNames.putAll(next);
  }

  public boolean isNamed(String column) {
    String folded = Text.fold(column);
    return named.contains(folded) || formerNames(folded).stream().anyMatch(this::isNamedItself);
  }

  private boolean isNamedItself(String column) {
    return named.contains(Text.fold(column));
  }

  public boolean isDeclared(String column) {
    return declared.contains(Text.fold(column));
  }

  /** Whether a step adds a column of just this name. */
  public boolean isMade(String column) {
    return made.contains(column);
  }

  public boolean isRenamed(String column) {
    return renamed.contains(Text.fold(column));
  }

  /** What the column was called at the steps so far, the source's name for it first. */
  public List<String> formerNames(String column) {
    return formerNames.getOrDefault(Text.fold(column), List.of());
  }
}
