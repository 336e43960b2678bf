package io.refinery.runner.flowtest;

import static java.util.Objects.requireNonNull;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.envelope.EnvelopeSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Envelope;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.plan.BoundedRun;
import io.refinery.engine.plan.OutputSampler;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowParking;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Json;
import io.refinery.runner.DatasetFiles;
import io.refinery.runner.FlowInput;
import io.refinery.runner.RunSources;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one of a user's tests. Faults in the flow are thrown as a refusal of the flow. */
public final class FlowTestRun implements AutoCloseable {
  private final Flow flow;
  private final Path testFile;
  private final TestFile.Case test;
  private final Map<String, TestFile.Rows> datasets;
  private final List<Path> scratch = new ArrayList<>();

  /** By source, for those whose records the test writes out. */
  private final Map<Integer, List<TestRecord>> written = new HashMap<>();

  public FlowTestRun(Flow flow, Path testFile, TestFile file, TestFile.Case test) {
    this.flow = flow;
    this.testFile = testFile;
    this.test = test;
    datasets = new LinkedHashMap<>(file.datasets());
    datasets.putAll(test.datasets());
  }

  /** How the result differs from what the test expects. With no difference it has passed. */
  public List<String> differences() {
    Map<String, Path> files = new LinkedHashMap<>();
    datasets.forEach((name, rows) -> files.put(name, fileOf(rows)));
    try (RunSources sources = new RunSources(flow.sources().size());
        DatasetFiles references = new DatasetFiles(files, note -> {})) {
      openInputs(sources);
      List<RowSchema> rowSchemas = new ArrayList<>(sources.rowSchemas());
      // A few records show few of a topic's fields, so a field that they lack is no fault.
      written.keySet().forEach(place -> rowSchemas.set(place, rowSchemas.get(place).opened()));
      Plan plan =
          Plan.compile(
              flow, rowSchemas, new Environment(Environment.Mode.BOUNDED, references, clock()));
      TestResult result = run(plan, sources);
      List<String> differences =
          new ArrayList<>(
              Differences.ofRejects(test.rejects(), result.rejects(), flow.sourceNames()));
      if (test.rows() != null) {
        Predicate<TestResult.Output> wanted =
            test.target() == null ? output -> !output.isRepeat() : outputsTo(test.target().text());
        differences.addAll(
            compare(test.rows(), result.outputs(wanted.and(output -> !output.isDelete()))));
      }
      test.outputs()
          .forEach(
              (name, rows) ->
                  compare(rows, result.outputs(outputsTo(name)))
                      .forEach(difference -> differences.add(name + ": " + difference)));
      return differences;
    }
  }

  private void openInputs(RunSources sources) {
    List<String> names = flow.sourceNames();
    Map<String, TestFile.Rows> inputs =
        test.input() == null ? test.inputs() : Map.of(names.get(0), test.input());
    inputs.forEach(
        (name, rows) -> {
          int place = names.indexOf(name);
          if (place < 0) {
            throw new DataRefusal(
                "the flow has no source \"" + name + "\"; its sources are " + names);
          }
          sources.put(
              place,
              rows.node() instanceof Node.Sequence list
                  ? openWritten(place, list)
                  : openFile(place, fileOf(rows)));
        });
  }

  private RowSource openFile(int place, Path file) {
    return requireNonNull(
            FlowInput.of(flow.source(place), testFile, file, Map.of(), Connections.in(Map.of())))
        .open(note -> {});
  }

  /** Rows stand for what an envelope holds, unless they are written as change events. */
  private RowSource openWritten(int place, Node.Sequence rows) {
    Source source = flow.source(place);
    List<TestRecord> records = new ArrayList<>();
    for (Node row : rows.items()) {
      Map<String, @Nullable Object> given = new LinkedHashMap<>(((Node.Mapping) row).value());
      source.topics().stream()
          .limit(1)
          .forEach(first -> given.putIfAbsent(TestRecord.TOPIC, first));
      records.add(new TestRecord(place, records.size() + 1L, given));
    }
    written.put(place, records);
    List<Map<String, @Nullable Object>> values =
        records.stream().filter(record -> !record.isTombstone()).map(TestRecord::columns).toList();
    RowSource read =
        FileFormats.read(scratchFile(values), Format.JSONL, source.options().forTypedRows());
    boolean areEvents =
        source.envelope() == Envelope.DEBEZIUM
            && values.stream()
                .allMatch(
                    row ->
                        row.containsKey("op")
                            && (row.containsKey("before") || row.containsKey("after")));
    return areEvents ? EnvelopeSource.of(read, Envelope.DEBEZIUM) : read;
  }

  private TestResult run(Plan plan, RunSources sources) {
    TestResult result =
        new TestResult(flow, plan, origin -> originOf(origin.source(), origin.row()));
    if (!plan.hidden().isEmpty()
        || written.values().stream().flatMap(List::stream).anyMatch(TestRecord::isTombstone)) {
      // As at publishing, the plan first learns from the records what their keys hold.
      List<Row> sample = new ArrayList<>();
      forEachRecord(
          sources,
          (origin, reading) -> {
            if (reading instanceof Fields fields
                && !(fields instanceof ChangeEvent event && event.kind() != ChangeEvent.Kind.ROW)) {
              sample.add(new Row(fields, origin));
            }
          });
      var unused = new OutputSampler(plan, sample);
    }
    RowParking parking = new RowParking(sources.readers(), this::originOf);
    try (SpillingWorkspace workspace = new SpillingWorkspace(SpillSpace.ofThisProcess(), parking)) {
      BoundedRun run = new BoundedRun(plan, workspace, result);
      forEachRecord(
          sources,
          (origin, reading) -> {
            if (reading instanceof Fields fields) {
              run.add(new Row(fields, origin));
            } else if (reading instanceof Reading.Unreadable fault) {
              result.unreadable(origin, fault.reason());
            } else {
              run.tombstone(origin);
            }
          });
      run.finish();
    }
    return result;
  }

  /** One source after the other. A tombstone has no reading. */
  private void forEachRecord(RunSources sources, BiConsumer<Origin, @Nullable Reading> action) {
    for (int place : sources.places()) {
      try (RowCursor cursor = sources.get(place).open()) {
        for (long row = 1; ; row++) {
          Origin origin = originOf(place, row);
          boolean isTombstone = origin instanceof TestRecord record && record.isTombstone();
          Reading reading = isTombstone ? null : cursor.next();
          if (reading == null && !isTombstone) {
            break;
          }
          action.accept(origin, reading);
        }
      }
    }
  }

  private Origin originOf(int source, long row) {
    List<TestRecord> records = written.getOrDefault(source, List.of());
    return row <= records.size() ? records.get((int) row - 1) : new Origin.Numbered(source, row);
  }

  private List<String> compare(TestFile.Rows rows, List<TestResult.Output> actual) {
    try (RowSource expected = FileFormats.read(fileOf(rows), ReadOptions.AS_WRITTEN)) {
      return test.anyOrder()
          ? Differences.ofRowsInAnyOrder(rowsOf(expected), actual)
          : Differences.ofRows(rowsOf(expected), actual);
    }
  }

  private static List<Row> rowsOf(RowSource expected) {
    List<Row> rows = new ArrayList<>();
    try (RowCursor cursor = expected.open()) {
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        if (reading instanceof Reading.Unreadable fault) {
          throw new DataRefusal(
              "expected row " + (rows.size() + 1) + " cannot be read: " + fault.reason());
        }
        rows.add(new Row((Fields) reading, new Origin.Numbered(rows.size() + 1L)));
      }
    }
    return rows;
  }

  /** The name is a target's, or that of a topic which its {@code topic_from} may choose. */
  private Predicate<TestResult.Output> outputsTo(String name) {
    List<String> names =
        flow.targets().stream()
            .flatMap(
                target ->
                    target.topicFrom() == null
                        ? Stream.of(target.name())
                        : target.topics().stream())
            .toList();
    if (!names.contains(name)) {
      throw new DataRefusal("the flow has no target \"" + name + "\"; its targets are " + names);
    }
    return output ->
        name.equals(output.record().get(TestRecord.TOPIC))
            || name.equals(flow.targets().get(output.target()).name());
  }

  private Clock clock() {
    if (test.now() == null) {
      return Clock.systemUTC();
    } else if (Conversion.to(Type.TIMESTAMP).apply(test.now().text()) instanceof Instant now) {
      return Clock.fixed(now, ZoneOffset.UTC);
    }
    throw new DataRefusal("now is a time such as 2026-01-31T09:30:00Z");
  }

  private Path fileOf(TestFile.Rows rows) {
    try {
      return rows.node() instanceof Node.Scalar name
          ? testFile.resolveSibling(name.text())
          : scratchFile(((Node.Sequence) rows.node()).value());
    } catch (InvalidPathException e) {
      throw new DataRefusal("no file can have this name here: " + e.getReason());
    }
  }

  private Path scratchFile(List<?> rows) {
    try {
      Path file = Files.createTempFile("refinery-test-", ".jsonl");
      scratch.add(file);
      return Files.write(file, rows.stream().map(Json::write).toList());
    } catch (IOException e) {
      throw new DataFailure("a temporary file cannot be written: " + DataFailure.explain(e));
    }
  }

  @Override
  public void close() {
    scratch.forEach(file -> file.toFile().delete());
  }
}
