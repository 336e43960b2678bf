package io.refinery.engine;

import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowParking;
import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.HeapSorter;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;

/** A workspace that has room for everything. */
public final class HeapWorkspace implements Workspace, Allowance {
  private final RowParking parking = new RowParking(new JsonRowReader());

  @Override
  public Sorter sorter() {
    return new HeapSorter();
  }

  @Override
  public Allowance allowance() {
    return this;
  }

  @Override
  public boolean take(long bytes) {
    return true;
  }

  @Override
  public void release() {}

  @Override
  public byte[] park(Row row) {
    return parking.park(row);
  }

  @Override
  public Row restore(byte[] parked) {
    return parking.restore(parked);
  }
}
