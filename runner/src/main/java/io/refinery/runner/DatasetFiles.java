package io.refinery.runner;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.document.Spelling;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import io.refinery.runner.spill.SpillSpace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Datasets that are files, each read when a flow first names it. */
public final class DatasetFiles implements Datasets, AutoCloseable {
  private final Map<String, Path> files;
  private final Consumer<String> notes;
  private final Map<String, Dataset> datasets = new HashMap<>();
  private final List<RowSource> sources = new ArrayList<>();

  public DatasetFiles(Map<String, Path> files, Consumer<String> notes) {
    this.files = Map.copyOf(files);
    this.notes = notes;
  }

  @Override
  public @Nullable Dataset find(String name) {
    Path file = files.get(name);
    return file == null ? null : datasets.computeIfAbsent(name, unused -> load(file));
  }

  @Override
  public String fixForMissing(String name) {
    String nearest = Spelling.nearest(name, files.keySet());
    return "give its file with --dataset "
        + name
        + "=FILE"
        + (nearest == null ? "" : ", or write \"" + nearest + "\"");
  }

  /** A sink for a dataset target. Rows are added by writing the file anew, its own rows first. */
  RowSink write(Target target, FlowOutput output, RowSchema rowSchema) {
    Path file = files.get(target.name());
    if (target.mode() != Target.Mode.INSERT || file == null || file.toFile().length() == 0) {
      return output.open(rowSchema);
    }
    try (RowSource earlier = FileFormats.read(file, ReadOptions.AS_WRITTEN)) {
      earlier.notes().forEach(note -> notes.accept(file + ": " + note));
      DatasetTargets.requireColumns(target, rowSchema, earlier.rowSchema());
      RowSink sink = output.open(earlier.rowSchema());
      try {
        forEach(file, earlier, row -> keep(row, sink, file));
        return sink;
      } catch (RuntimeException e) {
        sink.close();
        throw e;
      }
    }
  }

  private static void keep(Row row, RowSink sink, Path file) {
    Failure failure = sink.write(row);
    if (failure != null) {
      throw new DataRefusal(
          "%s: row %d cannot be written again: %s"
              .formatted(file, row.origin().row(), failure.reason()));
    }
  }

  private Dataset load(Path file) {
    RowSource source =
        new FlowInput(new FilePlace.Local(file), null, false, ReadOptions.DEFAULTS, null)
            .open(notes);
    sources.add(source);
    forEach(file, source, row -> {});
    return new Dataset(
        source.rowSchema(),
        action -> forEach(file, source, action),
        new DiskPages(SpillSpace.ofThisProcess().folder()));
  }

  /** A reference that lacks a row would make good records look bad, so none may be unreadable. */
  private static void forEach(Path file, RowSource source, Consumer<Row> action) {
    try (RowCursor cursor = source.open()) {
      long row = 0;
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        row++;
        if (reading instanceof Reading.Unreadable fault) {
          throw new DataRefusal(
              "%s: row %d, %s, cannot be read: %s. A dataset must be whole, so mend or remove the row"
                  .formatted(file, row, Values.quote(cursor.text()), fault.reason()));
        }
        action.accept(new Row((Fields) reading, new Origin.Numbered(row)));
      }
    }
  }

  @Override
  public void close() {
    sources.forEach(RowSource::close);
  }
}
