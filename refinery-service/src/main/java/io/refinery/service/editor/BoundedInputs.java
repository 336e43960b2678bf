package io.refinery.service.editor;

import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Access;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.connection.StoredFile;
import io.refinery.connectors.table.TableSource;
import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.stored.StoredDataset;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.Values;
import io.refinery.runner.FlowInput;
import io.refinery.runner.Preview;
import io.refinery.service.catalog.Catalog;
import io.refinery.service.catalog.EntryKind;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;

/** Opens a draft's file, table or dataset as a job would, and samples it. */
record BoundedInputs(Editor.Site site) {

  <T> T read(String project, Flow flow, Function<RowSource, T> reading) {
    Catalog catalog = site.follower().fresh();
    Source source = flow.source();
    if (source.dataset() != null) {
      return readDataset(source, catalog, reading);
    }
    Connections connections = site.connections().of(catalog, project);
    try (RowSource rows =
        source.isDatabase()
            ? TableSource.of(source, connections)
            : Objects.requireNonNull(FlowInput.of(flow, Path.of(""), null, Map.of(), connections))
                .open(note -> {})) {
      return reading.apply(rows);
    }
  }

  /** A number that changes with the source, where that can be known without asking a server. */
  long version(String project, Source source) {
    if (source.dataset() != null) {
      return site.datasets().versions().getOrDefault(source.dataset(), 0);
    }
    StoredFile file =
        source.file() == null
            ? null
            : site.connections()
                .of(site.follower().current(), project)
                .file(source.node(), source.file(), Access.READ);
    return file == null || file.path() == null ? 0 : file.path().toFile().lastModified();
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
    return reading.apply(site.parts().read(stored));
  }

  /** The rows of the whole input that a plan rejects, as far as a sample could hold them. */
  static Set<Long> rejectedBy(Plan plan, RowSource source) {
    Set<Long> rows = new HashSet<>();
    Preview.forEachReject(
        plan,
        source,
        (row, reject, record) -> {
          if (rows.size() <= Limits.SAMPLE_ROWS) {
            rows.add(row);
          }
        });
    return rows;
  }

  static Sample sample(RowSource source, View view, LongPredicate wanted) {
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
          offer(reading, row, rank.applyAsLong(row), cursor, picking);
        }
      }
    }
    List<Line> lines = picking.lines();
    return new Sample(source.rowSchema(), lines, lines.size() == count, source.notes());
  }

  private static void offer(
      Reading reading, long row, long rank, RowCursor cursor, RecordPicker picking) {
    if (reading instanceof Fields fields) {
      picking.offer(
          rank, fields.bytes().length, () -> Line.read(new Row(fields, new Origin.Numbered(row))));
    } else if (reading instanceof Reading.Unreadable fault) {
      picking.offer(rank, 0, () -> Line.unreadable(row, fault.reason(), cursor.text()));
    }
  }
}
