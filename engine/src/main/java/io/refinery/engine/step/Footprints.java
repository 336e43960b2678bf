package io.refinery.engine.step;

import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Footprint.Part;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes down the {@link Footprint} of each step as it declares what it reads and writes. */
public final class Footprints {
  private final Set<String> inputs = new LinkedHashSet<>();
  private final List<Part> parts = new ArrayList<>();
  private final Set<String> columnsOfParts = new HashSet<>();
  private Footprint shared = Footprint.empty();
  private Footprint current = shared;
  private @Nullable RowAction joined;
  private Upstream upstream = Upstream.PLAIN;

  Footprints(RowSchema input) {
    inputs.addAll(input.names());
  }

  /** The source's columns: those that it is known to have, and those taken on trust so far. */
  public Set<String> inputs() {
    return inputs;
  }

  /** What the footprints so far say of the rows that come to the next step. */
  public Upstream upstream() {
    return upstream;
  }

  /** Begins at a source, a fork or a merge. */
  public void follow(Upstream above) {
    upstream = above;
  }

  public void mark(Footprint.Trait trait) {
    current.traits().add(trait);
  }

  /** Takes in what was declared for this stage before it began. */
  public void include(Footprint declared) {
    current.addAll(declared);
  }

  /** Builds what a step does to one column, which needs nothing of its other columns. */
  public RowAction part(String column, Supplier<RowAction> building) {
    Footprint outer = current;
    current = Footprint.empty();
    read(column);
    columnsOfParts.add(column);
    RowAction action = building.get();
    parts.add(new Part(action, current));
    current = outer;
    return action;
  }

  /** The action that runs a step's parts in turn. */
  public RowAction join(List<RowAction> actions) {
    RowAction all = RowAction.all(actions);
    joined = actions.equals(parts.stream().map(Part::action).toList()) ? all : null;
    return all;
  }

  /** Forgets whatever was declared before the step or expression that is compiled next. */
  public void begin() {
    parts.clear();
    columnsOfParts.clear();
    joined = null;
    shared = Footprint.empty();
    current = shared;
  }

  /** All that was declared since {@link #begin}. */
  public Footprint whole() {
    Footprint whole = Footprint.empty();
    whole.addAll(shared);
    parts.forEach(part -> whole.addAll(part.footprint()));
    return whole;
  }

  /** The step's parts if its action is nothing but those, and otherwise the step as one. */
  public List<Part> finish(Action action, RowSchema before, RowSchema after) {
    if (action.equals(joined)) {
      upstream = upstream.after(action, whole());
      shared.reads().removeAll(columnsOfParts);
      parts.forEach(part -> part.footprint().addAll(shared));
      return List.copyOf(parts);
    }
    Footprint whole = whole();
    for (String name : after.names()) {
      if (before.find(name) == null && !whole.reads().contains(name)) {
        whole.writes().add(name);
      }
    }
    upstream = upstream.after(action, whole);
    return List.of(new Part(action, whole));
  }

  /** Naming what it has just written is not reading the row. */
  void read(String column) {
    if (!current.writes().contains(column)) {
      current.reads().add(column);
    }
  }

  void write(String column) {
    current.writes().add(column);
  }
}
