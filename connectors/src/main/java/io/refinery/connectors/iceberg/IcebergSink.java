package io.refinery.connectors.iceberg;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.table.HeldChanges;
import io.refinery.connectors.table.RowChange;
import io.refinery.connectors.table.TableTarget;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import io.refinery.engine.workspace.Workspace;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** One table of a run. Its rows wait until the input ends, and then become one snapshot. */
final class IcebergSink implements RowSink {
  private final IcebergConnection connection;
  private final TableTarget target;
  private final RowSchema rowSchema;
  private final Consumer<String> notes;
  private @Nullable Workspace workspace;
  private @Nullable HeldChanges held;
  private @Nullable IcebergCatalog catalog;
  private @Nullable IcebergWrite write;

  private IcebergSink(
      IcebergConnection connection,
      TableTarget target,
      RowSchema rowSchema,
      Consumer<String> notes) {
    this.connection = connection;
    this.target = target;
    this.rowSchema = rowSchema;
    this.notes = notes;
  }

  static RowSink open(
      IcebergConnection connection,
      TableTarget target,
      RowSchema rowSchema,
      Consumer<String> notes) {
    try (IcebergCatalog catalog = IcebergCatalog.forReading(connection)) {
      Table table = catalog.find(target.table());
      IcebergDesign design = new IcebergDesign(catalog, target, rowSchema);
      design.check(table);
      design.checkPartitions(table);
    }
    return new IcebergSink(connection, target, rowSchema, notes);
  }

  @Override
  public void start(Workspace given) {
    workspace = given;
    held = new HeldChanges(given);
  }

  @Override
  public @Nullable Failure write(Row row) {
    Failure tooLarge = HeldChanges.tooLarge(row, target);
    if (tooLarge == null) {
      requireNonNull(held).add(RowChange.put(row));
    }
    return tooLarge;
  }

  @Override
  public void delete(Row keys) {
    requireNonNull(held).add(RowChange.delete(keys));
  }

  @Override
  public void truncate(Row event) {
    requireNonNull(held).add(RowChange.empty(event));
  }

  @Override
  public void flush(BiConsumer<Row, Reject> rejects) {
    catalog = IcebergCatalog.forWriting(connection);
    write = new IcebergWrite(catalog, target, rowSchema, requireNonNull(workspace)::sorter, null);
    try (HeldChanges changes = requireNonNull(held)) {
      if (!write.stage(
          changes, (row, refused) -> rejects.accept(row, target.named(refused.reject())))) {
        throw catalog.refusal(target.table(), "the rows have no columns to make it of");
      }
    }
    write
        .addedColumns()
        .forEach(
            column ->
                notes.accept(
                    "table " + target.table() + " gains the column " + Values.quote(column)));
  }

  @Override
  public boolean replacesRows() {
    return write != null && write.replacesRows();
  }

  @Override
  public void finish() {}

  @Override
  public void commit() {
    requireNonNull(write, "the sink was not flushed").commit();
  }

  @Override
  public void close() {
    if (write != null) {
      write.close();
    }
    if (catalog != null) {
      catalog.close();
      catalog = null;
    }
  }
}
