package io.refinery.engine.repair;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Tries the sure repairs of a sample on other rows, of which they must reject none. */
public final class RepairCheck implements Consumer<Row> {
  private static final int MOST_KEPT = 1_000;

  private final List<RowAction> actions;
  private final List<Repair> owners = new ArrayList<>();
  private final Set<Repair> rejecting = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Row> rejected = new ArrayList<>();

  public RepairCheck(RowSchema rowSchema, List<Repair> repairs) {
    List<Map<String, Object>> steps = new ArrayList<>();
    for (Repair repair : repairs.stream().filter(Repair::sure).toList()) {
      steps.addAll(repair.steps());
      owners.addAll(Collections.nCopies(repair.steps().size(), repair));
    }
    actions = Table.actions(Table.plan(rowSchema, steps));
  }

  @Override
  public void accept(Row row) {
    Row changed = row.copy();
    boolean passes = true;
    for (int step = 0; step < actions.size(); step++) {
      if (actions.get(step).apply(changed) != Outcome.KEEP) {
        rejecting.add(owners.get(step));
        passes = false;
      }
    }
    if (!passes && rejected.size() < MOST_KEPT) {
      rejected.add(row);
    }
  }

  /** The first rows that a repair would reject. */
  public List<Row> rejected() {
    return rejected;
  }

  public boolean rejectsRows(Repair repair) {
    return rejecting.contains(repair);
  }
}
