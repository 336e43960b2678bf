package io.refinery.engine.step;

import io.refinery.engine.value.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which names a flow mentions, and how, on every way through one of its branches. It is whole once
 * the last step is compiled.
 */
public final class ColumnUses {
  private final Set<String> named = new HashSet<>();
  private final Set<String> declared = new HashSet<>();
  private final Set<String> made = new HashSet<>();
  private final Set<String> renamed = new HashSet<>();
  private final Map<String, List<String>> formerNames = new HashMap<>();

  private final List<ColumnUses> onward = new ArrayList<>();
  private boolean merged;

  /** Begins a branch with what holds for all of its inputs. */
  void follow(List<ColumnUses> inputs) {
    for (Function<ColumnUses, Set<String>> part :
        List.<Function<ColumnUses, Set<String>>>of(
            uses -> uses.named, uses -> uses.declared, uses -> uses.made, uses -> uses.renamed)) {
      part.apply(this).addAll(part.apply(inputs.get(0)));
      inputs.forEach(input -> part.apply(this).retainAll(part.apply(input)));
    }
    for (ColumnUses input : inputs) {
      input.onward.add(this);
      merged |= input.merged || inputs.size() > 1;
      input.formerNames.forEach(
          (name, former) ->
              formerNames.merge(
                  name,
                  former,
                  (one, other) -> Stream.concat(one.stream(), other.stream()).distinct().toList()));
    }
  }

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
    return named.contains(folded)
        || formerNames(folded).stream().anyMatch(this::isNamedItself)
        || holdsOnward(uses -> uses.isNamed(column));
  }

  private boolean isNamedItself(String column) {
    return named.contains(Text.fold(column));
  }

  public boolean isDeclared(String column) {
    return declared.contains(Text.fold(column));
  }

  /** Whether a step adds a column of just this name. */
  public boolean isMade(String column) {
    return made.contains(column) || holdsOnward(uses -> uses.isMade(column));
  }

  private boolean holdsOnward(Predicate<ColumnUses> test) {
    return !onward.isEmpty() && onward.stream().allMatch(test);
  }

  /** What the sources call a column. After a merge, each may have its own name for it. */
  public List<String> namesInSources(String column) {
    List<String> names = new ArrayList<>(formerNames(column));
    names.add(column);
    return merged ? names : names.subList(0, 1);
  }

  public boolean isRenamed(String column) {
    return renamed.contains(Text.fold(column));
  }

  /** What the column was called at the steps so far, the source's name for it first. */
  public List<String> formerNames(String column) {
    return formerNames.getOrDefault(Text.fold(column), List.of());
  }
}
