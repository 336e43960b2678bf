package io.refinery.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.OutputFile;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Json;
import io.refinery.runner.RejectSink.Rejected;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rejects as JSON Lines. One that the user did not ask for by name exists only if it has any. */
final class RejectsFile implements AutoCloseable {
  private final Path path;
  private final List<Path> outputs;
  private final RunSources sources;
  private final List<String> sourceNames;

  /** By source, for those of which no record has been written yet. */
  private final Map<Integer, Map<String, Object>> layouts = new HashMap<>();

  private @Nullable OutputFile file;
  private boolean any;
  private @Nullable Reject first;
  private long aggregatedRows;

  /** Each source's first line gets its layout, if it has one, so that the file can be run again. */
  RejectsFile(Path path, boolean named, Flow flow, RunSources sources, List<Path> outputs) {
    this.outputs = outputs;
    this.sources = sources;
    sourceNames = flow.loneSource() == null ? flow.sourceNames() : List.of();
    sources
        .places()
        .forEach(place -> layouts.put(place, RejectedRecords.layoutOf(sources.get(place))));
    this.path = path;
    file = named ? OutputFile.create(path, outputs) : null;
  }

  void add(Rejected rejected) {
    long row = rejected.row();
    Reject reject = rejected.reject();
    file = file == null ? create() : file;
    Map<String, Object> layout =
        row == RejectSink.NO_ROW ? null : layouts.remove(rejected.source());
    RowSource.Location location =
        row == RejectSink.NO_ROW ? null : sources.get(rejected.source()).locate(row);
    any = true;
    first = first == null ? reject : first;
    aggregatedRows += row == RejectSink.NO_ROW ? 1 : 0;
    ByteSink line = file.next();
    write(
        line,
        "{\"row\":",
        row == RejectSink.NO_ROW ? null : (Object) (location == null ? row : location.row()));
    write(line, ",\"step\":", reject.step());
    write(line, ",\"column\":", reject.column());
    write(line, ",\"reason\":", reject.reason());
    if (row != RejectSink.NO_ROW && !sourceNames.isEmpty()) {
      write(line, ",\"source\":", sourceNames.get(rejected.source()));
    }
    if (location != null) {
      write(line, ",\"file\":", location.file());
    }
    line.put(",\"record\":".getBytes(UTF_8)).put(rejected.record().getBytes(UTF_8));
    if (!rejected.branch().skipped().isEmpty()) {
      write(line, ",\"skipped\":", rejected.branch().skipped());
    }
    if (layout != null && !layout.isEmpty()) {
      write(line, ",\"layout\":", layout);
    }
    line.put('}').put('\n');
  }

  private static void write(ByteSink line, String lead, @Nullable Object value) {
    Json.write(value, line.put(lead.getBytes(UTF_8)));
  }

  private OutputFile create() {
    try {
      return OutputFile.create(path, outputs);
    } catch (DataRefusal e) {
      throw new DataFailure(e.getMessage() + "; name another place for rejects with --rejects");
    }
  }

  /** The first reject in words, or nothing. */
  String firstReason() {
    return first == null
        ? ""
        : first.step()
            + (first.column() == null ? "" : ", " + first.column())
            + ": "
            + first.reason();
  }

  boolean hasAny() {
    return any;
  }

  /** How many of the rejects are not of any one record, and so are in no count. */
  long aggregatedRows() {
    return aggregatedRows;
  }

  void finish() {
    if (file != null) {
      file.finish();
    }
  }

  void commit() {
    try {
      if (file != null) {
        file.commit();
      } else if (Files.isRegularFile(path)) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new DataFailure(path + " holds an earlier run's rejects, and could not be removed", e);
    }
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
