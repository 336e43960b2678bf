package io.refinery.runner.flowtest;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowCursor;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.connection.Connections;
import io.refinery.connectors.file.FileFormats;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Target;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Reading;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Json;
import io.refinery.runner.DatasetFiles;
import io.refinery.runner.FlowInput;
import io.refinery.runner.Preview;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs one of a user's tests. Faults in the flow are thrown as a refusal of the flow. */
public final class FlowTestRun implements AutoCloseable {
  private final Flow flow;
  private final Path testFile;
  private final TestFile.Case test;
  private final Map<String, TestFile.Rows> datasets;
  private final List<Path> scratch = new ArrayList<>();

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
    try (RowSource source = input();
        DatasetFiles references = new DatasetFiles(files, note -> {});
        RowSource expected = FileFormats.read(fileOf(test.rows()), ReadOptions.AS_WRITTEN)) {
      // A few records show few of a topic's fields, so a field that they lack is no fault.
      RowSchema rowSchema =
          test.input().node() instanceof Node.Scalar
              ? source.rowSchema()
              : source.rowSchema().opened();
      Plan plan =
          Plan.compile(
              flow, rowSchema, new Environment(Environment.Mode.BOUNDED, references, clock()));
      Preview result = Preview.of(plan, flow.targets().size(), source, Long.MAX_VALUE);
      List<String> differences =
          new ArrayList<>(Differences.ofRejects(test.rejects(), result.rejects()));
      differences.addAll(Differences.ofRows(rowsOf(expected), rowsOfTarget(result)));
      return differences;
    }
  }

  private RowSource input() {
    Path file = fileOf(test.input());
    if (test.input().node() instanceof Node.Scalar) {
      return Objects.requireNonNull(
              FlowInput.of(flow, testFile, file, Map.of(), Connections.in(Map.of())))
          .open(note -> {});
    }
    return FileFormats.read(file, Format.JSONL, flow.source().options().forTypedRows());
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

  private List<Row> rowsOfTarget(Preview result) {
    if (test.target() == null) {
      return result.rows();
    }
    List<String> names = flow.targets().stream().map(Target::name).toList();
    int index = names.indexOf(test.target().text());
    if (index < 0) {
      throw new DataRefusal(
          "the flow has no target \"" + test.target().text() + "\"; its targets are " + names);
    }
    return result.rowsByTarget().get(index);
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
      if (rows.node() instanceof Node.Scalar name) {
        return testFile.resolveSibling(name.text());
      }
      Path file = Files.createTempFile("refinery-test-", ".jsonl");
      scratch.add(file);
      return Files.write(
          file, ((Node.Sequence) rows.node()).value().stream().map(Json::write).toList());
    } catch (InvalidPathException e) {
      throw new DataRefusal("no file can have this name here: " + e.getReason());
    } catch (IOException e) {
      throw new DataFailure("a temporary file cannot be written: " + DataFailure.explain(e));
    }
  }

  @Override
  public void close() {
    scratch.forEach(file -> file.toFile().delete());
  }
}
