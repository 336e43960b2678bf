package io.refinery.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataFailure;
import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.OutputFile;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.Reject;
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
    String source =
        row == RejectSink.NO_ROW || sourceNames.isEmpty()
            ? ""
            : ",\"source\":" + Json.write(sourceNames.get(rejected.source()));
    RowSource.Location location =
        row == RejectSink.NO_ROW ? null : sources.get(rejected.source()).locate(row);
    List<String> skipped = rejected.branch().skipped();
    String more =
        (skipped.isEmpty() ? "" : ",\"skipped\":" + Json.write(skipped))
            + (layout == null || layout.isEmpty() ? "" : ",\"layout\":" + Json.write(layout));
    any = true;
    first = first == null ? reject : first;
    aggregatedRows += row == RejectSink.NO_ROW ? 1 : 0;
    String line =
        "{\"row\":"
            + (row == RejectSink.NO_ROW ? "null" : location == null ? row : location.row())
            + ",\"step\":"
            + Json.write(reject.step())
            + ",\"column\":"
            + Json.write(reject.column())
            + ",\"reason\":"
            + Json.write(reject.reason())
            + source
            + (location == null ? "" : ",\"file\":" + Json.write(location.file()))
            + ",\"record\":"
            + rejected.record()
            + more
            + "}\n";
    file.next().put(line.getBytes(UTF_8));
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
