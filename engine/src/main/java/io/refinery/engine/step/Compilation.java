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

/** What the steps of one flow share while they are compiled, one after the other. */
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

  /** The one object of a class that some kind of step keeps for the whole flow. */
  public <T> T shared(Class<T> type, Supplier<T> first) {
    return type.cast(sharedByClass.computeIfAbsent(type, absent -> first.get()));
  }

  public Meanings meanings() {
    return new Meanings(List.copyOf(ownMeanings));
  }
}
