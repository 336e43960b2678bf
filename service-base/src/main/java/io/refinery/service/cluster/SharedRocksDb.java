package io.refinery.service.cluster;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Holds all the stores of a process to one budget of memory outside the heap. */
public final class SharedRocksDb implements RocksDBConfigSetter {
  private static final long MIB = 1024 * 1024;

  static {
    org.rocksdb.RocksDB.loadLibrary();
  }

  private static final Cache CACHE = new LRUCache(256 * MIB);
  private static final WriteBufferManager WRITE_BUFFERS = new WriteBufferManager(128 * MIB, CACHE);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
    table.setBlockCache(CACHE).setCacheIndexAndFilterBlocks(true);
    options.setTableFormatConfig(table);
    options.setWriteBufferManager(WRITE_BUFFERS);
    options.setWriteBufferSize(8 * MIB);
    // A store takes this much for its first entry, and most stores have few.
    options.setArenaBlockSize(MIB / 16);
  }

  /** The cache outlives each store. */
  @Override
  public void close(String store, Options options) {}
}
