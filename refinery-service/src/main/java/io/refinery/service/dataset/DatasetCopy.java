package io.refinery.service.dataset;

import io.refinery.contracts.stored.StoredColumn;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.List;

/**
 * A dataset's rows as files on this machine, for a process that does not talk to Kafka.
 *
 * @param files the paths of its parts, in order
 */
public record DatasetCopy(List<Column> columns, List<String> files, long rows) {
  public DatasetCopy {
    // A dataset keeps no findings, and the JSON between a run and its server cannot carry them.
    columns = columns.stream().map(column -> column.with(null)).toList();
  }

  public List<StoredColumn> storedColumns() {
    return columns.stream().map(DatasetMetadata::freeze).toList();
  }

  RowSchema rowSchema() {
    return new RowSchema(columns, RowSchema.Extent.COMPLETE);
  }
}
