package io.refinery.runner.spill;

import io.refinery.engine.row.FieldsReader;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowParking;
import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A workspace that touches the disk only when its memory is used up. Closing removes its files. */
public final class SpillingWorkspace implements Workspace, AutoCloseable {
  private final MemoryBudget budget;
  private final Path folder;
  private final RowParking parking;
  private final List<Sorter> sorters = new ArrayList<>();

  /** The reader is the source's, and gives the fields of parked rows again. */
  public SpillingWorkspace(SpillSpace space, FieldsReader reader) {
    this(space, new RowParking(reader));
  }

  /** With the reader of each of a flow's sources. */
  public SpillingWorkspace(SpillSpace space, List<FieldsReader> readers) {
    this(space, new RowParking(readers, Origin.Numbered::new));
  }

  public SpillingWorkspace(SpillSpace space, RowParking parking) {
    budget = new MemoryBudget(space.memoryBytes());
    folder = space.folder();
    this.parking = parking;
  }

  @Override
  public Sorter sorter() {
    Sorter sorter = new SpillingSorter(budget, folder);
    sorters.add(sorter);
    return sorter;
  }

  @Override
  public Allowance allowance() {
    return budget.allowance();
  }

  @Override
  public byte[] park(Row row) {
    return parking.park(row);
  }

  @Override
  public Row restore(byte[] parked) {
    return parking.restore(parked);
  }

  @Override
  public void close() {
    sorters.forEach(Sorter::close);
  }
}
