package io.refinery.engine;

import io.refinery.engine.json.JsonRowReader;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowParking;
import io.refinery.engine.workspace.Allowance;
import io.refinery.engine.workspace.Cursor;
import io.refinery.engine.workspace.Sorter;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A workspace that has room for everything. */
public final class HeapWorkspace implements Workspace, Allowance {
  private final RowParking parking = new RowParking(new JsonRowReader());

  @Override
  public Sorter sorter() {
    List<byte[][]> entries = new ArrayList<>();
    return new Sorter() {
      @Override
      public void add(byte[] key, byte[] value) {
        entries.add(new byte[][] {key, value});
      }

      @Override
      public Cursor read() {
        entries.sort((left, right) -> Arrays.compareUnsigned(left[0], right[0]));
        return cursor(entries);
      }

      @Override
      public void close() {
        entries.clear();
      }
    };
  }

  private static Cursor cursor(List<byte[][]> entries) {
    return new Cursor() {
      private int at;

      @Override
      public boolean hasEntry() {
        return at < entries.size();
      }

      @Override
      public byte[] key() {
        return entries.get(at)[0];
      }

      @Override
      public byte[] value() {
        return entries.get(at)[1];
      }

      @Override
      public void advance() {
        at++;
      }
    };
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
