package io.refinery.engine.plan;

import static java.util.Objects.requireNonNull;

import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.step.KeyedAction;
import io.refinery.engine.step.Operator;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.step.WholeAction.Gathering;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of a plan over input that has an end. It looks after keyed and whole-input steps, so a
 * row may end long after it was added, and rows need not end in their order.
 */
public final class BoundedRun {
  /** Hears where the rows of a bounded run end up. */
  public interface Listener extends RowListener {
    /** The row went into an aggregate, whose own rows are not of any one record. */
    void aggregated(Row row);
  }

  private final Plan plan;
  private final Listener listener;
  private final List<KeyReleases> releases;
  private final Map<Integer, Gathering> gatherings = new LinkedHashMap<>();
  private final HandOver gather = this::gather;

  /** The stages that the row which was added last has come to. */
  private final BitSet gathered = new BitSet();

  public BoundedRun(Plan plan, Workspace workspace, Listener listener) {
    this.plan = plan;
    this.listener = listener;
    releases = KeyReleases.of(plan);
    for (Stage stage : plan.stages()) {
      if (stage.action() instanceof WholeAction whole) {
        gatherings.put(stage.index(), whole.begin(workspace, new After(stage)));
      } else if (stage.action() instanceof Operator operator) {
        gatherings.put(stage.index(), host(stage, operator, workspace));
      }
    }
  }

  /** Adds a row at the source that its origin names. */
  public void add(Row row) {
    add(row, row.origin().source());
  }

  /** For an {@link Outline.Part}: adds a row of the input in this place. */
  public void add(Row row, int entry) {
    if (releases.isEmpty() || !(row.fields() instanceof ChangeEvent change)) {
      plan.begin(row, entry, listener, gather);
      return;
    }
    List<Runnable> unlessGathered = new ArrayList<>();
    for (KeyReleases step : releases) {
      BoundedKeyedHost gathering =
          (BoundedKeyedHost) requireNonNull(gatherings.get(step.stage().index()));
      KeyReleases.Found found = step.in(row, change);
      if (found.all()) {
        gathering.releaseAll();
      }
      gathering.release(found.released());
      unlessGathered.add(
          () -> {
            if (!gathered.get(step.stage().index())
                && plan.stagesBefore(step.stage(), 0).stream()
                    .noneMatch(each -> gathered.get(each.index()))) {
              gathering.release(found.held());
            }
          });
    }
    gathered.clear();
    plan.begin(row, entry, listener, gather);
    // A row that a filter has stopped may have been deleted for it.
    unlessGathered.forEach(Runnable::run);
  }

  /** Adds a record without a value. */
  public void tombstone(Origin origin) {
    plan.tombstone(origin, listener, gather);
  }

  /** Ends the input, and takes every row that is still held to its ending. */
  public void finish() {
    gatherings.values().forEach(Gathering::finish);
  }

  private Gathering host(Stage stage, Operator operator, Workspace workspace) {
    WholeAction quicker = operator.bounded();
    if (quicker != null) {
      return quicker.begin(workspace, new After(stage));
    }
    return operator instanceof KeyedAction keyed
        ? new BoundedKeyedHost(keyed, workspace, new After(stage))
        : new BoundedOperatorHost(stage, workspace, new After(stage));
  }

  private void gather(Row row, Stage stage, int input) {
    gathered.set(stage.index());
    requireNonNull(gatherings.get(stage.index())).add(row, input);
  }

  private final class After implements WholeAction.Onward {
    private final Stage stage;

    After(Stage stage) {
      this.stage = stage;
    }

    @Override
    public void pass(Row row, Outcome outcome) {
      plan.settle(row, stage, outcome, listener, gather);
    }

    @Override
    public void aggregated(Row row) {
      listener.aggregated(row);
    }
  }
}
