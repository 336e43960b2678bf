package io.refinery.engine.step;

import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Problem;
import io.refinery.engine.row.Heading;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the steps of one flow share while they are compiled, one after the other. */
public record Compilation(
    Environment environment,
    Node.Mapping constants,
    ColumnTracker columns,
    Set<String> datasetsUsed,
    List<Problem> notes) {

  public Compilation(Environment environment, Node.Mapping constants, Heading input) {
    this(
        environment, constants, new ColumnTracker(input), new LinkedHashSet<>(), new ArrayList<>());
  }
}
