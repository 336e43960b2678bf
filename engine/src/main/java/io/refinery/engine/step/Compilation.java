package io.refinery.engine.step;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.privacy.HiddenColumns;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the steps of one flow share while they are compiled, one after the other. */
public record Compilation(
    Environment environment,
    Node.Mapping constants,
    ColumnTracker columns,
    List<Meaning> ownMeanings,
    Set<String> datasetsUsed,
    Set<String> datasetsTakenWhole,
    List<Problem> notes,
    HiddenColumns hidden,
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
        new HiddenColumns(),
        new LinkedHashMap<>());
  }

  public Meanings meanings() {
    return new Meanings(List.copyOf(ownMeanings));
  }
}
