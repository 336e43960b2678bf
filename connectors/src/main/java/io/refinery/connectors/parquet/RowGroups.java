package io.refinery.connectors.parquet;

import io.refinery.connectors.file.InputFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/** A Parquet file's pages, read without Hadoop, for a caller that assembles the rows itself. */
public record RowGroups(MessageType schema, List<PageReadStore> groups) {
  public static RowGroups of(InputFile file) {
    ParquetMetadata footer;
    try {
      footer = ParquetInput.footer(file);
    } catch (IOException e) {
      throw file.damaged(ParquetInput.NAME);
    }
    List<PageReadStore> groups = new ArrayList<>();
    long first = 0;
    for (BlockMetaData block : footer.getBlocks()) {
      if (block.getRowCount() > 0) {
        groups.add(new Group(file, block, first));
        first += block.getRowCount();
      }
    }
    return new RowGroups(footer.getFileMetaData().getSchema(), groups);
  }

  private record Group(InputFile file, BlockMetaData block, long first) implements PageReadStore {
    @Override
    public PageReader getPageReader(ColumnDescriptor column) {
      ColumnPath path = ColumnPath.get(column.getPath());
      return block.getColumns().stream()
          .filter(chunk -> chunk.getPath().equals(path))
          .findFirst()
          .map(chunk -> new Pages(file, chunk))
          .orElseThrow(() -> file.damaged(ParquetInput.NAME));
    }

    @Override
    public long getRowCount() {
      return block.getRowCount();
    }

    @Override
    public Optional<Long> getRowIndexOffset() {
      return Optional.of(first);
    }
  }
}
