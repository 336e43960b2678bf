package io.refinery.service.dataset;

import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.DatasetReport;
import io.refinery.contracts.report.DatasetVersion;
import io.refinery.contracts.stored.DatasetPart;
import io.refinery.contracts.stored.StoredColumn;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.contracts.stored.StoredFeed;
import io.refinery.contracts.stored.StoredVersion;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.RowSchema;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.DeclinedException;
import io.refinery.service.catalog.EntryKind;
import io.refinery.service.usage.SavedFlow;
import java.time.Instant;
import java.util.List;

/** What the catalog says of datasets, in the engine's terms and the API's. */
public final class DatasetMetadata {
  private DatasetMetadata() {}

  public static List<String> names(Catalog catalog) {
    return catalog.all(EntryKind.DATASET).stream().map(StoredDataset::getName).toList();
  }

  /** The datasets' columns without their rows. One that is not loaded yet is taken on trust. */
  public static Datasets forChecking(Catalog catalog) {
    return name -> {
      StoredDataset dataset = catalog.find(EntryKind.DATASET, name);
      return dataset == null ? Dataset.UNSEEN : withoutRows(dataset.getColumns());
    };
  }

  static Dataset withoutRows(List<StoredColumn> columns) {
    return new Dataset(rowSchema(columns), action -> {});
  }

  static StoredDataset require(Catalog catalog, String name) {
    StoredDataset dataset = catalog.find(EntryKind.DATASET, name);
    if (dataset == null) {
      throw DeclinedException.unknown("dataset", name, names(catalog));
    }
    return dataset;
  }

  static RowSchema rowSchema(List<StoredColumn> columns) {
    return new RowSchema(
        columns.stream().map(DatasetMetadata::thaw).toList(), RowSchema.Extent.COMPLETE);
  }

  static StoredColumn freeze(Column column) {
    return new StoredColumn(
        column.name(),
        column.type().name(),
        column.meaning(),
        column.description(),
        column.stray(),
        column.finding() instanceof Finding.Codes codes
            ? List.of(codes.one(), codes.other())
            : List.of());
  }

  private static Column thaw(StoredColumn column) {
    List<String> codes = column.getCodes();
    return new Column(
            column.getName(),
            Type.valueOf(column.getType()),
            column.getMeaning(),
            column.getDescription(),
            column.getStray())
        .with(codes.size() < 2 ? null : new Finding.Codes(codes.get(0), codes.get(1)));
  }

  static long rows(List<DatasetPart> parts) {
    return parts.stream().mapToLong(DatasetPart::getRows).sum();
  }

  static DatasetReport report(StoredDataset dataset, Catalog catalog) {
    List<DatasetReport.DatasetColumn> columns =
        rowSchema(dataset.getColumns()).columns().stream()
            .map(column -> new DatasetReport.DatasetColumn(column.name(), column.type().toString()))
            .toList();
    String name = dataset.getName();
    StoredFeed feed = catalog.find(EntryKind.DATASET_FEED, name);
    return new DatasetReport(
        name,
        dataset.getVersion(),
        rows(dataset.getParts()),
        columns,
        dataset.getProject(),
        changedAt(dataset),
        DatasetUsers.flows(name, catalog).stream().map(StoredVersion::getFlow).toList(),
        DatasetUsers.jobs(name, catalog).stream()
            .map(job -> job.getProject() + "/" + job.getName())
            .toList(),
        DatasetUsers.saved(name, catalog).stream()
            .filter(SavedFlow::isDraft)
            .map(draft -> draft.project() + "/" + draft.name())
            .toList(),
        dataset.getOptions(),
        feed == null
            ? null
            : new DatasetReport.DatasetFeed(
                feed.getSource(),
                feed.getTopic() == null ? null : feed.getTopic().getTopic(),
                feed.getFollows(),
                feed.getFault()));
  }

  static DatasetVersion version(StoredDataset dataset) {
    return new DatasetVersion(
        dataset.getVersion(),
        changedAt(dataset),
        rows(dataset.getParts()),
        dataset.getColumns().stream().map(StoredColumn::getName).toList());
  }

  private static String changedAt(StoredDataset dataset) {
    return Instant.ofEpochMilli(dataset.getChangedAt()).toString();
  }
}
