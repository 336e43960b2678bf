package io.refinery.engine.step;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What the steps of one branch share while they are compiled, one after the other. All branches of
 * a flow have the same meanings, datasets and notes.
 */
public record Compilation(
    Environment environment,
    Node.Mapping constants,
    ColumnTracker columns,
    List<Meaning> ownMeanings,
    Set<String> datasetsUsed,
    Set<String> datasetsTakenWhole,
    List<Problem> notes,
    Map<Class<?>, Object> sharedByClass,
    Map<String, Map<String, RowConstant>> rowConstants) {

  public Compilation(Environment environment, Node.Mapping constants, RowSchema input) {
    this(
        environment,
        constants,
        new ColumnTracker(input),
        new ArrayList<>(),
        new LinkedHashSet<>(),
        new LinkedHashSet<>(),
        new ArrayList<>(),
        new LinkedHashMap<>(),
        new LinkedHashMap<>());
  }

  /** The one object of a class that some kind of step keeps for the branch. */
  public <T> T shared(Class<T> type, Supplier<T> first) {
    return type.cast(sharedByClass.computeIfAbsent(type, absent -> first.get()));
  }

  /** For one of the same flow's sources. */
  public Compilation ofSource(RowSchema input) {
    return with(new ColumnTracker(input), new LinkedHashMap<>());
  }

  /** For a branch that reads these inputs, and starts with what all of them know. */
  public static Compilation after(List<Compilation> inputs, RowSchema rowSchema) {
    Map<String, Map<String, RowConstant>> common = new LinkedHashMap<>(inputs.get(0).rowConstants);
    inputs.forEach(input -> common.keySet().retainAll(input.rowConstants.keySet()));
    return inputs
        .get(0)
        .with(
            ColumnTracker.after(inputs.stream().map(Compilation::columns).toList(), rowSchema),
            common);
  }

  private Compilation with(ColumnTracker own, Map<String, Map<String, RowConstant>> ownConstants) {
    return new Compilation(
        environment,
        constants,
        own,
        ownMeanings,
        datasetsUsed,
        datasetsTakenWhole,
        notes,
        new LinkedHashMap<>(),
        ownConstants);
  }

  public Meanings meanings() {
    return new Meanings(List.copyOf(ownMeanings));
  }
}
