package io.refinery.connectors.iceberg;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Adds a sink's offsets to every attempt at a commit, and checks them against the very metadata
 * that the attempt would replace. Each commit also has a snapshot, so no catalog takes two on one
 * base.
 */
record FencedOperations(TableOperations table, OffsetAdvance offsets) implements TableOperations {
  @Override
  public void commit(TableMetadata base, TableMetadata changed) {
    table.commit(
        base,
        TableMetadata.buildFrom(changed).setProperties(offsets.after(base.properties())).build());
  }

  @Override
  public TableMetadata current() {
    return table.current();
  }

  @Override
  public TableMetadata refresh() {
    return table.refresh();
  }

  @Override
  public FileIO io() {
    return table.io();
  }

  @Override
  public String metadataFileLocation(String name) {
    return table.metadataFileLocation(name);
  }

  @Override
  public LocationProvider locationProvider() {
    return table.locationProvider();
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return table.temp(uncommitted);
  }
}
