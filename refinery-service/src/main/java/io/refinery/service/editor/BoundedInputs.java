package io.refinery.service.editor;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.StoredFile;
import io.refinery.connectors.folder.FileSet;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Values;
import io.refinery.runner.FlowInput;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** Opens a draft's file, table or dataset as a job would, and samples it. */
record BoundedInputs(Editor.EditorContext context) {

  <T> T readAll(String project, Flow flow, Function<List<RowSource>, T> reading) {
    return readAfter(List.of(), project, flow, reading);
  }

  private <T> T readAfter(
      List<RowSource> open, String project, Flow flow, Function<List<RowSource>, T> reading) {
    return open.size() == flow.sources().size()
        ? reading.apply(open)
        : read(
            project,
            flow,
            open.size(),
            next ->
                readAfter(
                    Stream.concat(open.stream(), Stream.of(next)).toList(),
                    project,
                    flow,
                    reading));
  }

  <T> T read(String project, Flow flow, int place, Function<RowSource, T> reading) {
    Catalog catalog = context.follower().fresh();
    Source source = flow.source(place);
    if (source.dataset() != null) {
      return readDataset(source, catalog, reading);
    }
    Connections connections = context.connections().of(catalog, project);
    try (RowSource rows =
        source.isDatabase()
            ? TableSource.of(source, connections)
            : Objects.requireNonNull(FlowInput.of(source, Path.of(""), null, Map.of(), connections))
                .open(note -> {})) {
      return reading.apply(rows);
    }
  }

  /** A number that changes with the source, where that can be known without asking a server. */
  long version(String project, Source source) {
    if (source.dataset() != null) {
      return context.datasets().versions().getOrDefault(source.dataset(), 0);
    }
    StoredFile file =
        source.file() == null
            ? null
            : context
                .connections()
                .of(context.follower().current(), project)
                .file(source.node(), source.file(), Access.READ);
    if (file == null || file.path() == null) {
      return 0;
    }
    FileSet files = FileSet.on(file);
    return files == null ? file.path().toFile().lastModified() : files.entries().hashCode();
  }

  private <T> T readDataset(Source source, Catalog catalog, Function<RowSource, T> reading) {
    String name = Objects.requireNonNull(source.dataset());
    StoredDataset stored = catalog.find(EntryKind.DATASET, name);
    if (stored == null) {
      throw new Refusal(
          source.node().nearest("dataset").span(),
          "there is no dataset " + Values.quote(name),
          "choose another source");
    }
    return reading.apply(context.parts().read(stored));
  }

  static Sample sample(RowSource source, int place, View view, LongPredicate wanted) {
    RecordPicker picking = new RecordPicker();
    SplittableRandom random = new SplittableRandom(view.take());
    LongUnaryOperator rank =
        switch (view.sample()) {
          case FIRST, REJECTED, ALL -> row -> row;
          case NEWEST -> row -> -row;
          case RANDOM -> row -> random.nextLong();
        };
    boolean readsAll =
        view.sample() == View.Sampling.NEWEST || view.sample() == View.Sampling.RANDOM;
    long count = 0;
    try (RowCursor cursor = source.open()) {
      for (Reading reading = cursor.next();
          reading != null && (readsAll || !picking.hasDropped());
          reading = cursor.next()) {
        long row = ++count;
        if (wanted.test(row)) {
          offer(reading, new Origin.Numbered(place, row), rank.applyAsLong(row), cursor, picking);
        }
      }
    }
    List<Line> lines = picking.lines();
    return new Sample(source.rowSchema(), lines, lines.size() == count, source.notes());
  }

  private static void offer(
      Reading reading, Origin origin, long rank, RowCursor cursor, RecordPicker picking) {
    if (reading instanceof Fields fields) {
      picking.offer(rank, fields.bytes().length, () -> Line.read(new Row(fields, origin)));
    } else if (reading instanceof Reading.Unreadable fault) {
      picking.offer(rank, 0, () -> Line.unreadable(origin, fault.reason(), cursor.text()));
    }
  }
}
